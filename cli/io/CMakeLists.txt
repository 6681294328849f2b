owlpost_library(cli_io owlpost::formats simdjson::simdjson ZLIB::ZLIB)
