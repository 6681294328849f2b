owlpost_benchmark(reading owlpost::cli_io)
