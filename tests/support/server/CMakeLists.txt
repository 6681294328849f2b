owlpost_library(test_server owlpost::standalone owlpost::test_support)
add_dependencies(owlpost_test_server owlpost)
target_compile_options(owlpost_test_server PRIVATE -O0)
