owlpost_library(store_knowledge
  owlpost::formats owlpost::knowledge owlpost::store_core owlpost::update)
