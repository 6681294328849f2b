owlpost_library(matcher_live
  owlpost::knowledge owlpost::live_rows owlpost::matcher_core owlpost::parse)
