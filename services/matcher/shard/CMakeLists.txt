owlpost_library(matcher_shard
  owlpost::advice owlpost::matcher_core owlpost::notification owlpost::parse owlpost::wire)
