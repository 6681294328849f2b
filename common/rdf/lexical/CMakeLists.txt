owlpost_library(lexical owlpost::base simdjson::simdjson)
