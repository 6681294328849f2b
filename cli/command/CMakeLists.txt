owlpost_library(cli_command owlpost::base absl::cord)
