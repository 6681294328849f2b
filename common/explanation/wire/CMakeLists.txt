owlpost_library(explanation_wire owlpost::proto owlpost::rdf)
