owlpost_library(matcher_live_rpc owlpost::matcher_live owlpost::rpc)
