owlpost_library(evaluate owlpost::expression owlpost::graph)
