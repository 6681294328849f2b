owlpost_library(explainer_core
  owlpost::advice owlpost::explainer_proof owlpost::matcher_core owlpost::parse)
