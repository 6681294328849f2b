owlpost_library(reasoner_rpc owlpost::reasoner_batch owlpost::rpc)
