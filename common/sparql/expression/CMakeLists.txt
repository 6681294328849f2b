owlpost_library(expression owlpost::algebra owlpost::xsd absl::random_random OpenSSL::Crypto)
