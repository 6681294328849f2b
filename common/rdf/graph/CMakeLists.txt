owlpost_library(graph owlpost::rdf)
