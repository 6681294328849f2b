owlpost_test(wire owlpost::wire)
