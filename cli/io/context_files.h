#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/rdf/jsonld/context_resolver.h"

namespace owlpost::cli {

// The JSON-LD contexts that --context names, in front of those that a server has registered.
class ContextFiles : public rdf::jsonld::ContextResolver {
 public:
  // `registered` may be null.
  explicit ContextFiles(std::shared_ptr<const ContextResolver> registered)
      : registered_(std::move(registered)) {}

  // Takes FILE, URL=FILE, or the URL of a context that is known in another way.
  absl::Status Add(const std::string& flag);

  // The contexts for plain JSON, as rdf::ReadOptions takes them.
  const std::vector<std::string>& given() const { return given_; }

  absl::StatusOr<std::string> Resolve(std::string_view url) const override;

 private:
  std::shared_ptr<const ContextResolver> registered_;
  rdf::jsonld::FixedContexts::Documents documents_;
  std::vector<std::string> given_;
};

}  // namespace owlpost::cli
