owlpost_library(reasoner_core owlpost::reasoner_rules)
