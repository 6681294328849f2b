owlpost_library(notification owlpost::base owlpost::rdf)
