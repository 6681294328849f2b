owlpost_library(reference_closure owlpost::rdf owlpost::xsd)
