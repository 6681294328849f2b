owlpost_test(owl_conformance owlpost::test_reasoner)
