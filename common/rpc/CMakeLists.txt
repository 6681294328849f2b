owlpost_library(rpc owlpost::stubs owlpost::wire)
