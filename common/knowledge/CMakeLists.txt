owlpost_library(knowledge owlpost::graph)
