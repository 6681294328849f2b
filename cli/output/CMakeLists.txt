owlpost_library(cli_output owlpost::base owlpost::notification owlpost::rdf owlpost::results)
