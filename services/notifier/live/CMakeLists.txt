owlpost_library(notifier_live owlpost::rpc)
