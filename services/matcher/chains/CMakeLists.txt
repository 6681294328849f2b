owlpost_library(matcher_chains owlpost::algebra owlpost::constraints owlpost::expression)
