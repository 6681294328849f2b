owlpost_test(live_core owlpost::test_live)
