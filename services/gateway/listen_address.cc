#include "services/gateway/listen_address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "common/base/status.h"

namespace owlpost::gateway {
namespace {

bool IsLoopbackSocket(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
  }
  return ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr) >> 24 == 127;
}

// Returns 0, or else errno.
int TryToBind(const sockaddr_storage& address) {
  const int probe = socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return errno;
  const int on = 1;  // As gRPC does, so that the connections of an earlier run are not in the way.
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  const bool bound = bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  const int error = bound ? 0 : errno;
  close(probe);
  return error;
}

}  // namespace

absl::StatusOr<ListenAddress> ListenAddress::Parse(std::string_view text) {
  ListenAddress address;
  ASSIGN_OR_RETURN(address.given_, rpc::Address::Parse(text));
  const std::string& host = address.given_.host;
  const std::string port = Cat(address.given_.port);
  const addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(host.c_str(), port.c_str(), &hints, &found)) {
    return InvalidArgument("cannot resolve '", host, "': ", gai_strerror(code));
  }
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::memcpy(&address.resolved_.emplace_back(), each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(found);
  return address;
}

absl::Status ListenAddress::CheckExposure(bool insecure) const {
  if (insecure || std::ranges::all_of(resolved_, IsLoopbackSocket)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Cat("other machines could reach ", text(), ", and the server has no TLS or authentication; ",
          "listen on 127.0.0.1, or give --insecure if you trust the whole network"));
}

absl::Status ListenAddress::CheckFree() const {
  // A name may stand for an IPv6 address that this machine lacks, so one success is enough.
  int cause = EADDRNOTAVAIL;
  for (const sockaddr_storage& address : resolved_) {
    const int error = TryToBind(address);
    if (error == EADDRINUSE) {
      return absl::UnavailableError(Cat("cannot listen on ", text(), ": the port is in use; ",
                                        "stop the other program, or choose another with --listen"));
    }
    if (cause != 0) cause = error;
  }
  if (cause == 0) return absl::OkStatus();
  return absl::UnavailableError(
      Cat("cannot listen on ", text(), ": ", std::generic_category().message(cause)));
}

}  // namespace owlpost::gateway
