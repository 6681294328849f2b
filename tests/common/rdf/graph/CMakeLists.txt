owlpost_test(graph owlpost::graph owlpost::test_rdf)
