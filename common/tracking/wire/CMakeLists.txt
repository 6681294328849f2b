owlpost_library(tracking_wire owlpost::graph owlpost::tracking owlpost::wire)
