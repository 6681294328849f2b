owlpost_test(standalone owlpost::client_internal owlpost::test_server)
