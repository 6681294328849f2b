owlpost_library(client owlpost::client_internal owlpost::explanation_wire owlpost::lexical owlpost::live_rows owlpost::rdf)
