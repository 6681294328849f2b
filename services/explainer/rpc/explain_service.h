#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/rpc/channel.h"
#include "services/matcher/core/matcher.h"
#include "services/reasoner/state/version.h"

namespace owlpost::v1 {
class Subscription;
}

namespace owlpost::explainer {

// What the service needs of the reasoner that it runs beside, and of the store. Any thread may call
// the functions.
struct Surroundings {
  rdf::Dictionary& dictionary;
  reasoner::Mode mode;
  matcher::Limits limits;  // Those of the shards.
  std::function<absl::StatusOr<std::shared_ptr<const reasoner::Version>>()> knowledge_in_force;
  std::function<absl::Status(const std::string& name, v1::Subscription&)> get_subscription;
};

// Serves owlpost.v1.ExplainService.
std::shared_ptr<grpc::Service> MakeExplainService(Surroundings surroundings);

}  // namespace owlpost::explainer
