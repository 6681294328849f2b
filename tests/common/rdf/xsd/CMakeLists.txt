owlpost_test(xsd owlpost::xsd)
