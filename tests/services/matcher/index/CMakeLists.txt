owlpost_test(matcher_index owlpost::matcher_index)
