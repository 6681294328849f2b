#include "cli/client/subscription_flags.h"

#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {

std::vector<Option> SubscriptionFlags::After(std::vector<Option> own) {
  own.insert(own.end(), {{.name = "--payload",
                          .target = &payload,
                          .help = "What a notification carries besides its rows",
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

client::Subscription SubscriptionFlags::Make(QueryText& query) const {
  client::Subscription subscription{
      .name = std::move(query.name), .query = std::move(query.text), .base = std::move(query.base)};
  for (const client::Payload kind : {client::Payload::kExpanded, client::Payload::kNone}) {
    if (payload == NameOf(kind)) subscription.payload = kind;
  }
  return subscription;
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
