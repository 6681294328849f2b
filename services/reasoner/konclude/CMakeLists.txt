owlpost_library(konclude owlpost::reasoner_schema)
