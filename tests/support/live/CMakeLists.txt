owlpost_library(test_live
  owlpost::matcher_live owlpost::reasoner_state owlpost::results owlpost::test_generators
  owlpost::test_rdf)
