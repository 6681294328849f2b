owlpost_library(explainer_proof owlpost::explanation owlpost::reasoner_core)
