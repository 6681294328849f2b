owlpost_library(store_rpc owlpost::rpc owlpost::store_core owlpost::store_knowledge)
