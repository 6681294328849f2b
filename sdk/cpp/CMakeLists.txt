owlpost_library(client owlpost::client_internal owlpost::lexical owlpost::rdf)
