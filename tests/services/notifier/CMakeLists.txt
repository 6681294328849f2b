owlpost_test(notifier owlpost::notifier_core)
