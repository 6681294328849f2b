owlpost_library(explanation owlpost::results)
