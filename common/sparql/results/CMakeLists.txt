owlpost_library(results owlpost::algebra owlpost::graph owlpost::xsd)
