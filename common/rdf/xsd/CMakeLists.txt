owlpost_library(xsd owlpost::rdf ICU::uc PkgConfig::gmpxx PkgConfig::re2)
