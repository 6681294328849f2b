owlpost_library(parse owlpost::algebra owlpost::expression owlpost::lexical ICU::uc)
