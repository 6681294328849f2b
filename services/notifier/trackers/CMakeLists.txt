owlpost_library(trackers
  owlpost::constraints owlpost::knowledge owlpost::parse owlpost::tracking owlpost::xsd)
