owlpost_test(standalone owlpost::test_server)
