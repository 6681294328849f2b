#pragma once

// Between the client's plain types and the messages of the API.

#include <vector>

#include "owlpost/v1/graph.pb.h"
#include "owlpost/v1/subscription.pb.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

inline void ToProto(Document document, v1::Document& out) {
  out.set_id(std::move(document.id));
  out.set_format(static_cast<v1::Format>(document.format));
  out.set_content(std::move(document.content));
  out.set_base(std::move(document.base));
  out.set_context_url(std::move(document.context_url));
}

inline std::vector<std::string> FromProto(
    const google::protobuf::RepeatedPtrField<std::string>& strings) {
  return {strings.begin(), strings.end()};
}

inline SubscriptionReport FromProto(const v1::SubscriptionReport& report) {
  return {report.name(), report.indexing(), FromProto(report.warnings())};
}

inline std::vector<Contradiction> FromProto(
    const google::protobuf::RepeatedPtrField<v1::Contradiction>& contradictions) {
  std::vector<Contradiction> all;
  for (const v1::Contradiction& one : contradictions) all.push_back({one.rule(), one.message()});
  return all;
}

}  // namespace owlpost::client
