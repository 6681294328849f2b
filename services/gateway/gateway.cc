#include "services/gateway/gateway.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <utility>

#include "common/base/status.h"
#include "grpc/health/v1/health.pb.h"

namespace owlpost::gateway {

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(const ListenAddress& address,
                                                        absl::Span<grpc::Service* const> services) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection to find.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address.text(), grpc::InsecureServerCredentials(), &port);
  builder.SetMaxReceiveMessageSize(rpc::kLargestRequest);
  // By default a second server would share the port, and take half of the clients.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Finds clients that vanished without a word, whose streams would hold inboxes for ever.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Lets clients do likewise. By default, frequent pings cost them the connection.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  rpc::AddServices(services, builder);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    RETURN_IF_ERROR(address.CheckFree());
    return absl::UnavailableError(Cat("cannot listen on ", address.text()));
  }
  return std::make_unique<Gateway>(std::move(server), address.WithPort(port));
}

Gateway::Gateway(std::unique_ptr<grpc::Server> server, std::string address)
    : server_(std::move(server)), address_(std::move(address)) {}

Gateway::~Gateway() {
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(100));
}

void Gateway::AnnounceStop() { server_->GetHealthCheckService()->Shutdown(); }

}  // namespace owlpost::gateway
