owlpost_test(property owlpost::matcher_core owlpost::reasoner_core owlpost::parse owlpost::results
  owlpost::reference_closure owlpost::reference_matching owlpost::test_generators owlpost::test_rdf)
