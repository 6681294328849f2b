owlpost_library(test_generators owlpost::base)
