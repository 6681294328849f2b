owlpost_library(client_internal owlpost::base owlpost::lexical owlpost::notification owlpost::rpc)
