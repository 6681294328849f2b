owlpost_library(cli_client
  owlpost::cli_classify owlpost::cli_command owlpost::cli_io owlpost::cli_output owlpost::client
  owlpost::model owlpost::parse)
