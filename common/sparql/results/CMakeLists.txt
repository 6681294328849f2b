owlpost_library(results owlpost::algebra owlpost::formats owlpost::graph owlpost::xsd)
