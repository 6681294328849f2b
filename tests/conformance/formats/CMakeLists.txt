owlpost_test(formats_conformance owlpost::test_rdf)
