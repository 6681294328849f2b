owlpost_benchmark(engine owlpost::cli_offline)
