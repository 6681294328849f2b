owlpost_library(test_support owlpost::base GTest::gmock)
set_source_files_properties(paths.cc PROPERTIES COMPILE_DEFINITIONS
  "OWLPOST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";OWLPOST_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
