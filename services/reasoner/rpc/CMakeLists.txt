owlpost_library(reasoner_rpc owlpost::reasoner_batch owlpost::reasoner_reads owlpost::rpc)
