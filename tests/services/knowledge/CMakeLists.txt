owlpost_test(knowledge
  owlpost::client owlpost::test_generators owlpost::test_rdf owlpost::test_server)
