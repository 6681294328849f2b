owlpost_library(store_core owlpost::parse owlpost::storage owlpost::wire)
