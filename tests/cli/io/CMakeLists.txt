owlpost_test(cli_io owlpost::cli_io owlpost::test_rdf)
