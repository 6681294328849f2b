owlpost_library(tracking owlpost::lexical owlpost::rdf)
