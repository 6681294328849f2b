#include "cli/client/server_flag.h"

#include <cstdlib>

namespace owlpost::cli {
namespace {

class RegisteredContexts final : public rdf::jsonld::ContextResolver {
 public:
  explicit RegisteredContexts(client::Client client) : client_(std::move(client)) {}

  absl::StatusOr<std::string> Resolve(std::string_view url) const override {
    return client_.GetContext(std::string(url));
  }

 private:
  const client::Client client_;
};

}  // namespace

std::vector<Option> ServerFlag::After(std::vector<Option> own) {
  // CLI11 passes over an empty variable, which would send a script's command to the default server.
  if (const char* named = std::getenv("OWLPOST_SERVER"); named != nullptr && *named == '\0')
    address.clear();
  own.push_back({.name = "--server",
                 .target = &address,
                 .help = "The server's address",
                 .value_name = "HOST:PORT",
                 .environment = "OWLPOST_SERVER"});
  return own;
}

absl::StatusOr<client::Client> ServerFlag::Connect() const {
  if (address.empty())
    return UsageError("--server: '' is not HOST:PORT; the flag or OWLPOST_SERVER is empty");
  absl::StatusOr<client::Client> client =
      client::Client::Connect({.address = address, .on_notice = PrintMessage});
  if (client.ok()) return client;
  if (absl::IsInvalidArgument(client.status())) {
    return UsageError(Cat("--server: ", client.status().message()));
  }
  return absl::UnavailableError(Cat(client.status().message(),
                                    "; start one with `owlpost serve`, or name another with "
                                    "--server HOST:PORT"));
}

absl::StatusOr<InputFiles> OpenInputs(const InputFlags& flags, const client::Client& client) {
  return InputFiles::Create(flags, std::make_shared<RegisteredContexts>(client));
}

}  // namespace owlpost::cli
