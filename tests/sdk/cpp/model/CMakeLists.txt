owlpost_test(model owlpost::model owlpost::test_generators owlpost::test_server)
