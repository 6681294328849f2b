add_executable(floor_display_example main.cc)
target_link_libraries(floor_display_example PRIVATE owlpost::model)
set_target_properties(floor_display_example PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/bin)
