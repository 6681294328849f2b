owlpost_test(storage owlpost::storage)
