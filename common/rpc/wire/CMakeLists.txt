owlpost_library(wire owlpost::proto owlpost::formats)
