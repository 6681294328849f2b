owlpost_library(test_reasoner owlpost::reasoner_core owlpost::test_rdf)
