owlpost_library(formats owlpost::rdf owlpost::lexical owlpost::jsonld
  PkgConfig::serd PkgConfig::raptor2 PkgConfig::libxml2)
