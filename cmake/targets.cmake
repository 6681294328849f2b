# A module is a folder with a CMakeLists.txt. It is made of the folder's own .cc files.

function(owlpost_add_modules)
  foreach(root IN LISTS ARGN)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${root}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# owlpost_library(NAME DEPENDENCY...) defines owlpost_NAME, with the alias owlpost::NAME.
function(owlpost_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  if(sources)
    add_library(owlpost_${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(owlpost_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(owlpost::${name} ALIAS owlpost_${name})
  target_include_directories(owlpost_${name} ${scope} ${PROJECT_SOURCE_DIR})
  target_link_libraries(owlpost_${name} ${scope} ${ARGN})
endfunction()

# owlpost_test(NAME DEPENDENCY...) defines the program build/tests/bin/NAME_test.
function(owlpost_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  # Test bodies compile three times as fast unoptimised, and the code under test stays optimised.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${ARGN} owlpost::test_support GTest::gmock_main)
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
add_custom_target(owlpost_generated)  # Generated headers, which the linter needs.

# owlpost_script_test(NAME SCRIPT) runs a Python script on the binary. It exits with 77 to skip.
function(owlpost_script_test name script)
  add_test(NAME ${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:owlpost>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

# owlpost_benchmark(NAME DEPENDENCY...) defines the optimised program build/tests/bin/NAME_bench.
function(owlpost_benchmark name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_bench ${sources})
  target_link_libraries(${name}_bench PRIVATE ${ARGN})
  set_target_properties(${name}_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()
