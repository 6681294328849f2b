owlpost_test(matcher owlpost::matcher_core owlpost::parse owlpost::test_rdf)
