owlpost_test(expression owlpost::expression owlpost::parse owlpost::results owlpost::test_rdf)
