#include "services/subscription_store/core/subscription_draft.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::store {
namespace {

constexpr size_t kLongestName = 512;
constexpr size_t kLongestQuery = size_t{1} << 20;

absl::Status CheckName(std::string_view what, std::string_view name) {
  if (name.empty()) return InvalidArgument(what, " is empty");
  if (name.size() > kLongestName) {
    return InvalidArgument(what, " has ", name.size(), " bytes; the limit is ", kLongestName);
  }
  if (std::ranges::any_of(name, absl::ascii_iscntrl)) {
    return InvalidArgument(what, " has a control character");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SubscriptionDraft::Add(v1::Subscription subscription) {
  if (subscription.inbox().empty()) subscription.set_inbox(subscription.name());
  if (subscription.payload() == v1::PAYLOAD_UNSPECIFIED)
    subscription.set_payload(v1::PAYLOAD_EVENT);
  if (const absl::Status checked = Check(subscription); !checked.ok()) {
    return At(Cat("subscription '", rdf::Excerpt(subscription.name()), "'"), checked);
  }
  subscription.DiscardUnknownFields();
  names_.insert(subscriptions_.emplace_back(std::move(subscription)).name());
  return absl::OkStatus();
}

absl::Status SubscriptionDraft::Check(const v1::Subscription& subscription) const {
  RETURN_IF_ERROR(CheckName("its name", subscription.name()));
  if (inboxes_ == Inboxes::kNamedByUsers) {
    RETURN_IF_ERROR(CheckName("its inbox's name", subscription.inbox()));
  }
  if (names_.contains(subscription.name())) return InvalidArgument("its name is given twice");
  if (!v1::Payload_IsValid(subscription.payload())) {
    return InvalidArgument("its payload, ", subscription.payload(), ", is unknown");
  }
  if (subscription.query().size() > kLongestQuery) {
    return InvalidArgument("its query has ", subscription.query().size(), " bytes; the limit is ",
                           kLongestQuery);
  }
  if (!subscription.base().empty()) {
    RETURN_IF_ERROR(At("its base", rdf::CheckIri(subscription.base())));
  }
  return sparql::ParseSubscription(subscription.query(), subscription.base()).status();
}

}  // namespace owlpost::store
