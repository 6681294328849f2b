owlpost_library(cli_io owlpost::cli_command owlpost::formats simdjson::simdjson ZLIB::ZLIB)
