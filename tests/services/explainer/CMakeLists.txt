owlpost_test(explainer
  owlpost::cli_io owlpost::explainer_core owlpost::explanation_wire owlpost::test_generators
  owlpost::test_rdf)
