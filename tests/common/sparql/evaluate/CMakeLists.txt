owlpost_test(evaluate owlpost::parse owlpost::results owlpost::test_generators owlpost::test_rdf owlpost::update)
