owlpost_benchmark(transactions owlpost::client owlpost::formats)
