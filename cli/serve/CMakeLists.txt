owlpost_library(cli_serve owlpost::cli_command owlpost::standalone)
