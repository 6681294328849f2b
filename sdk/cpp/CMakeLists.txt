owlpost_library(client owlpost::client_internal owlpost::lexical owlpost::live_rows owlpost::rdf)
