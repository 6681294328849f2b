owlpost_library(standalone
  owlpost::explainer_rpc
  owlpost::gateway owlpost::matcher_live_rpc owlpost::notifier_live
  owlpost::matcher_rpc owlpost::notifier_rpc owlpost::reasoner_rpc
  owlpost::store_rpc owlpost::trackers_rpc)
