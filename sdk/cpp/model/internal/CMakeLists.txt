owlpost_library(model_internal owlpost::client owlpost::tracking_wire)
