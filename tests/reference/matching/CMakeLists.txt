owlpost_library(reference_matching owlpost::expression)
