owlpost_benchmark(following owlpost::cli_offline owlpost::matcher_live owlpost::reasoner_state
  owlpost::trackers)
