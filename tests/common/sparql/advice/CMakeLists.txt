owlpost_test(advice owlpost::advice owlpost::cli_io owlpost::parse owlpost::test_rdf simdjson::simdjson)
