owlpost_library(expression owlpost::algebra owlpost::xsd)
