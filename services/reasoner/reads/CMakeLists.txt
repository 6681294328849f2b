owlpost_library(reasoner_reads owlpost::knowledge owlpost::wire)
