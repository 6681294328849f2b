owlpost_test(store owlpost::store_core)
