owlpost_library(advice owlpost::expression owlpost::graph)
