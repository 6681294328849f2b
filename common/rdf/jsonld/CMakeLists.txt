owlpost_library(jsonld owlpost::rdf owlpost::lexical simdjson::simdjson)
