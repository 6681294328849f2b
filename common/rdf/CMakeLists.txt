owlpost_library(rdf owlpost::base)
