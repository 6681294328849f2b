owlpost_library(matcher_index owlpost::matcher_chains owlpost::graph owlpost::xsd)
