#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/base/status.h"

namespace owlpost::rdf::jsonld {

// Stands in for the network: it gives the JSON-LD context documents that URLs name.
// Implementations are thread-safe.
class ContextResolver {
 public:
  virtual ~ContextResolver() = default;

  // Returns the document's text, or NOT_FOUND. Other errors reach the reader's caller with their
  // code, and are not cached.
  virtual absl::StatusOr<std::string> Resolve(std::string_view url) const = 0;
};

// A fixed set of documents, by URL.
class FixedContexts : public ContextResolver {
 public:
  using Documents = std::map<std::string, std::string, std::less<>>;

  explicit FixedContexts(Documents documents) : documents_(std::move(documents)) {}

  absl::StatusOr<std::string> Resolve(std::string_view url) const override {
    const auto it = documents_.find(url);
    if (it == documents_.end()) return absl::NotFoundError(ToAbsl(url));
    return it->second;
  }

 private:
  Documents documents_;
};

}  // namespace owlpost::rdf::jsonld
