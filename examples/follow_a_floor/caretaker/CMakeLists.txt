add_executable(caretaker_example main.cc)
target_link_libraries(caretaker_example PRIVATE owlpost::model)
set_target_properties(caretaker_example PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/bin)
