owlpost_library(update owlpost::evaluate)
