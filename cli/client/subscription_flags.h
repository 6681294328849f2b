#pragma once

#include <string>
#include <vector>

#include "cli/command/command.h"
#include "cli/io/query_files.h"
#include "sdk/cpp/types.h"

namespace owlpost::cli {

// What `subscribe` and `listen --query` share.
struct SubscriptionFlags {
  // `own` followed by --payload and --base.
  std::vector<Option> After(std::vector<Option> own);

  absl::Status Check() const;

  // Takes all but the place out of `query`. A flag wins over what a file says.
  absl::StatusOr<client::Subscription> Make(QueryText& query) const;

  friend bool operator==(const SubscriptionFlags&, const SubscriptionFlags&) = default;

  std::string payload;
  std::string base;
};

std::string_view NameOf(client::Payload payload);

// If the server's error is about the subscription `name`, the same error about `place`.
std::optional<absl::Status> Relocate(const absl::Status& error, std::string_view name,
                                     std::string_view place);

}  // namespace owlpost::cli
