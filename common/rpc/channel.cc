#include "common/rpc/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

namespace owlpost::rpc {
namespace {

constexpr int kAnySize = -1;

}  // namespace

std::shared_ptr<grpc::Channel> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kAnySize);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Finds a server that vanished without a word, which a waiting call would never notice.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise a new channel inherits the back-off of an earlier one to the same address.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

void AddServices(absl::Span<grpc::Service* const> services, grpc::ServerBuilder& builder) {
  // By default gRPC ends all idle threads but two, and would start a new one for most batches.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 32);
  for (grpc::Service* service : services) builder.RegisterService(service);
}

std::unique_ptr<grpc::Server> StartInProcessServer(absl::Span<grpc::Service* const> services) {
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kAnySize);
  AddServices(services, builder);
  return builder.BuildAndStart();
}

std::shared_ptr<grpc::Channel> ConnectInProcess(grpc::Server& server) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kAnySize);
  return server.InProcessChannel(arguments);
}

}  // namespace owlpost::rpc
