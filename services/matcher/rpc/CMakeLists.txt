owlpost_library(matcher_rpc owlpost::matcher_shard owlpost::rpc)
