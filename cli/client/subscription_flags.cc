#include "cli/client/subscription_flags.h"

#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {

std::vector<Option> SubscriptionFlags::After(std::vector<Option> own) {
  own.insert(own.end(), {{.name = "--payload",
                          .target = &payload,
                          .help = "What a notification carries besides its rows (default event)",
                          .value_name = "KIND",
                          .choices = {"event", "expanded", "none"}},
                         {.name = "--base",
                          .target = &base,
                          .help = "The base of relative IRIs, in place of each file's own",
                          .value_name = "IRI"}});
  return own;
}

absl::Status SubscriptionFlags::Check() const {
  return base.empty() ? absl::OkStatus() : At("--base", rdf::CheckIri(base));
}

absl::StatusOr<client::Subscription> SubscriptionFlags::Make(QueryText& query) const {
  using enum client::Payload;
  const std::string& wanted = payload.empty() ? query.payload : payload;
  for (const client::Payload kind : {kEvent, kExpanded, kNone}) {
    if (!wanted.empty() && wanted != NameOf(kind)) continue;
    return client::Subscription{std::move(query.name), std::move(query.text),
                                std::move(query.inbox), kind, std::move(query.base)};
  }
  return InvalidArgument(query.place, ": the payload must be event, expanded or none");
}

std::string_view NameOf(client::Payload payload) {
  if (payload == client::Payload::kEvent) return "event";
  return payload == client::Payload::kExpanded ? "expanded" : "none";
}

std::optional<absl::Status> Relocate(const absl::Status& error, std::string_view name,
                                     std::string_view place) {
  const std::string about = Cat("subscription '", rdf::Excerpt(name), "': ");
  const std::string_view message = FromAbsl(error.message());
  if (!message.starts_with(about)) return std::nullopt;
  return absl::Status(error.code(), Cat(place, ": ", message.substr(about.size())));
}

}  // namespace owlpost::cli
