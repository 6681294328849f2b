owlpost_library(notifier_rpc owlpost::notifier_core owlpost::rpc)
