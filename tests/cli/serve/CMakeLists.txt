owlpost_test(serve owlpost::test_server)
