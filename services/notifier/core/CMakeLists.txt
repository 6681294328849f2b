owlpost_library(notifier_core owlpost::base owlpost::notification owlpost::storage)
