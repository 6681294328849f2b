#pragma once

#include <memory>
#include <string>

#include "absl/types/span.h"

namespace grpc {
class Channel;
class Server;
class ServerBuilder;
class Service;
}  // namespace grpc

namespace owlpost::rpc {

// The largest request that a client may send.
inline constexpr int kLargestRequest = 64 << 20;

// A channel to the server at HOST:PORT. It connects on first use, reconnects within a second of the
// server's return, ignores proxy settings, and takes responses of any size.
std::shared_ptr<grpc::Channel> Connect(const std::string& address);

// `services` must outlive the server.
void AddServices(absl::Span<grpc::Service* const> services, grpc::ServerBuilder& builder);

// A server with no port, for calls between the services of one process.
std::unique_ptr<grpc::Server> StartInProcessServer(absl::Span<grpc::Service* const> services);
std::shared_ptr<grpc::Channel> ConnectInProcess(grpc::Server& server);

}  // namespace owlpost::rpc
