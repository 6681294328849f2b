owlpost_library(gateway owlpost::rpc gRPC::grpc++_reflection)
