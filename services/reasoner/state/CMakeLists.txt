owlpost_library(reasoner_state owlpost::knowledge owlpost::reasoner_core owlpost::wire)
