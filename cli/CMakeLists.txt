add_executable(owlpost main.cc command_line.cc)
target_link_libraries(owlpost PRIVATE
  owlpost::cli_client
  owlpost::cli_command
  owlpost::cli_explain
  owlpost::cli_offline
  owlpost::cli_serve
  absl::synchronization
  CLI11::CLI11)
# -O1 is for a quick compile. At -O0 the whole program would use this file's copy of std::string.
set_source_files_properties(command_line.cc PROPERTIES
  COMPILE_DEFINITIONS OWLPOST_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)
set_target_properties(owlpost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
