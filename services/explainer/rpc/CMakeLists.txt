owlpost_library(explainer_rpc
  owlpost::explainer_core owlpost::explanation_wire owlpost::reasoner_state owlpost::rpc)
