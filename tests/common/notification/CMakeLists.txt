owlpost_test(notification owlpost::notification owlpost::proto owlpost::cli_output)
