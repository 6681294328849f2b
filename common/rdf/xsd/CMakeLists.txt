owlpost_library(xsd owlpost::rdf)
