owlpost_library(cli_classify owlpost::cli_command owlpost::konclude)
