owlpost_library(trackers_rpc owlpost::rpc owlpost::trackers owlpost::tracking_wire)
