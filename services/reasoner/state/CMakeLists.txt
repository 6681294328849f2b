owlpost_library(reasoner_state owlpost::reasoner_core owlpost::wire)
