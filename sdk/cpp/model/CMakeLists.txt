owlpost_library(model owlpost::client owlpost::evaluate owlpost::model_internal owlpost::parse
  owlpost::results)
