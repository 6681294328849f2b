owlpost_library(matcher_core owlpost::evaluate owlpost::matcher_index owlpost::notification)
