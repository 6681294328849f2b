owlpost_library(cli_offline
  owlpost::advice owlpost::cli_classify owlpost::cli_command owlpost::cli_io owlpost::cli_output owlpost::matcher_core
  owlpost::parse owlpost::reasoner_core owlpost::update)
