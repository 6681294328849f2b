owlpost_library(algebra owlpost::rdf)
