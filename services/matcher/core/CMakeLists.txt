owlpost_library(matcher_core owlpost::matcher_index)
