owlpost_test(parse owlpost::parse)
