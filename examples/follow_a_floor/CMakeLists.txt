foreach(program IN ITEMS floor_display caretaker)
  add_executable(${program}_example ${program}.cc)
  target_link_libraries(${program}_example PRIVATE owlpost::model)
  set_target_properties(${program}_example PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/bin)
endforeach()
