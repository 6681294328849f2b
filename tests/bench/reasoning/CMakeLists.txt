owlpost_benchmark(reasoning owlpost::cli_io owlpost::test_reasoner)
