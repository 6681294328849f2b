owlpost_library(reasoner_rules owlpost::reasoner_schema)
