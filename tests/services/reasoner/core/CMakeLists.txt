owlpost_test(reasoner
  owlpost::konclude owlpost::reference_closure owlpost::test_generators owlpost::test_reasoner)
