owlpost_test(client owlpost::client owlpost::test_server)
