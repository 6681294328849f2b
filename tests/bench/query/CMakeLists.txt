owlpost_benchmark(query owlpost::cli_offline)
