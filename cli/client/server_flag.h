#pragma once

#include <string>
#include <vector>

#include "cli/command/command.h"
#include "cli/io/input_files.h"
#include "sdk/cpp/client.h"

namespace owlpost::cli {

// The flag that every client command has.
struct ServerFlag {
  // `own` followed by --server.
  std::vector<Option> After(std::vector<Option> own);

  // The client's notices go to standard error.
  absl::StatusOr<client::Client> Connect() const;

  std::string address{client::kDefaultAddress};
};

// How long the server may work on a query or an update.
struct TimeoutFlag {
  Option option() {
    return {.name = "--timeout",
            .target = &seconds,
            .help = "How long the server may take; a minute by default",
            .value_name = "SECONDS"};
  }
  absl::Duration duration() const { return absl::Seconds(seconds.value_or(0)); }

  std::optional<double> seconds;
};

// Reads files with the server's registered contexts standing in for remote ones.
absl::StatusOr<InputFiles> OpenInputs(const InputFlags& flags, const client::Client& client);

}  // namespace owlpost::cli
