owlpost_library(reasoner_schema owlpost::graph owlpost::xsd)
