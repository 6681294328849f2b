owlpost_test(formats owlpost::test_rdf)
