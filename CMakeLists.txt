cmake_minimum_required(VERSION 3.25)
project(owlpost VERSION 0.1.0 LANGUAGES C CXX)

option(OWLPOST_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

owlpost_add_modules(proto common services sdk/cpp cli)
if(OWLPOST_TESTS)
  enable_testing()
  owlpost_add_modules(tests examples)
endif()
