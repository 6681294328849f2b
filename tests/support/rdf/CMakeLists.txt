owlpost_library(test_rdf owlpost::formats owlpost::test_support simdjson::simdjson)
