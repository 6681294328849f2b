owlpost_test(results owlpost::parse owlpost::results owlpost::test_rdf)
