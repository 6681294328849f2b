owlpost_library(reasoner_batch owlpost::notification owlpost::reasoner_state)
