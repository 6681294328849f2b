# Defines owlpost::proto, the messages, which need no gRPC; and owlpost::stubs, the services.
# Include them as "owlpost/v1/NAME.pb.h" and "owlpost/v1/NAME.grpc.pb.h".

set(in ${CMAKE_CURRENT_SOURCE_DIR})
set(out ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${in} *.proto)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
  add_custom_command(
    OUTPUT ${stem}.pb.h ${stem}.pb.cc ${stem}.grpc.pb.h ${stem}.grpc.pb.cc
    COMMAND protobuf::protoc -I ${in} --cpp_out=${out} --grpc_out=${out}
      --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${in}/${proto}
    DEPENDS ${in}/${proto}
    VERBATIM)
  list(APPEND headers ${stem}.pb.h ${stem}.grpc.pb.h)
  list(APPEND messages ${stem}.pb.cc)
  list(APPEND stubs ${stem}.grpc.pb.cc)
endforeach()

add_custom_target(owlpost_proto_headers DEPENDS ${headers})
add_dependencies(owlpost_generated owlpost_proto_headers)

add_library(owlpost_proto STATIC ${messages})
add_library(owlpost::proto ALIAS owlpost_proto)
add_dependencies(owlpost_proto owlpost_proto_headers)
target_include_directories(owlpost_proto SYSTEM PUBLIC ${out})
target_link_libraries(owlpost_proto PUBLIC protobuf::libprotobuf)
target_compile_options(owlpost_proto PRIVATE -O1 -w)

# Stubs run once a batch, so they are built for a quick compile, as one unit. At -O0 the rest of
# the program could be linked to their unoptimised copies of inline functions.
add_library(owlpost_stubs STATIC ${stubs})
add_library(owlpost::stubs ALIAS owlpost_stubs)
set_target_properties(owlpost_stubs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(owlpost_stubs PUBLIC owlpost::proto gRPC::grpc++)
target_compile_options(owlpost_stubs PRIVATE -O1 -w)
