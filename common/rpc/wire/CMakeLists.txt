owlpost_library(wire owlpost::proto owlpost::rdf absl::flat_hash_map simdjson::simdjson)
