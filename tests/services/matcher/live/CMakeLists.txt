owlpost_test(live_core
  owlpost::matcher_live owlpost::reasoner_state owlpost::results owlpost::test_generators
  owlpost::test_rdf)
