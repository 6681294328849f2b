add_executable(cpp_client_example main.cc)
target_link_libraries(cpp_client_example PRIVATE owlpost::client)
set_target_properties(cpp_client_example PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/bin)
