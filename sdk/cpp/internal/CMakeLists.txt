owlpost_library(client_internal owlpost::base owlpost::notification owlpost::rpc)
