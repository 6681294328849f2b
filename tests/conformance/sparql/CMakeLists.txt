owlpost_test(sparql_conformance owlpost::parse owlpost::test_rdf owlpost::xsd simdjson::simdjson)
add_dependencies(sparql_conformance_test owlpost)
