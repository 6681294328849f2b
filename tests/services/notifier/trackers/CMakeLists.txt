owlpost_test(trackers
  owlpost::reasoner_state owlpost::test_generators owlpost::test_rdf owlpost::trackers)
