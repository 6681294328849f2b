owlpost_library(xsd owlpost::rdf owlpost::lexical ICU::uc PkgConfig::gmpxx PkgConfig::re2)
