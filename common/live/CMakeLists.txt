owlpost_library(live_rows owlpost::rdf)
