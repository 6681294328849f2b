owlpost_test(terms owlpost::rdf)
