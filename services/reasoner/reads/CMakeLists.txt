owlpost_library(reasoner_reads
  owlpost::evaluate owlpost::knowledge owlpost::parse owlpost::reasoner_core owlpost::results
  owlpost::wire)
