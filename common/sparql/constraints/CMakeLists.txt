owlpost_library(constraints owlpost::algebra owlpost::expression)
