owlpost_library(cli_explain owlpost::cli_client owlpost::cli_offline owlpost::explainer_core)
