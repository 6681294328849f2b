owlpost_test(live_client owlpost::client owlpost::test_live owlpost::test_server)
