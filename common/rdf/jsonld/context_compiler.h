#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "common/rdf/jsonld/context.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/jsonld/json.h"

namespace owlpost::rdf::jsonld {

class ContextEntries;

// The Context Processing Algorithm, for one local context.
class ContextCompiler {
 public:
  using Result = absl::StatusOr<std::shared_ptr<const Context>>;

  // `resolver` may be null.
  ContextCompiler(const ContextResolver* resolver, std::string_view document_base)
      : resolver_(resolver), document_base_(document_base) {}

  Result Compile(const Context& active, const LocalContext& local);

  // Whether another base might have given another result.
  bool used_document_base() const { return used_document_base_; }

  // Whether it failed on a remote context that the resolver does not know.
  bool met_unknown_url() const { return met_unknown_url_; }

  // Roughly the bytes that it read and made.
  size_t cost() const { return cost_; }

 private:
  struct Call {
    std::string_view source_url;
    bool is_remote = false;  // The document did not state it, so it cannot set the base.
    bool override_protected = false;
    bool propagate = true;
    bool only_checking = false;  // A scoped context is being checked where it is defined.
  };

  struct Document {
    JsonParser parser;
    Json context;
  };

  Result Process(std::shared_ptr<const Context> active, Json local, Call call);
  Result ProcessItem(std::shared_ptr<const Context> active, Json item, const Call& call);
  Result ProcessRemote(std::shared_ptr<const Context> active, std::string_view reference,
                       const Call& call);
  Result ProcessDefinition(std::shared_ptr<const Context> active, JsonObject definition,
                           const Call& call);
  absl::Status Import(Json reference, const Call& call, ContextEntries& entries);
  absl::Status ReadBase(Json value, Context& context);
  absl::Status ReadVocabulary(Json value, Context& context);
  absl::StatusOr<Json> Load(const std::string& url);
  std::string UrlOf(std::string_view reference, const Call& call);
  std::string_view DocumentBaseFor(std::string_view reference);
  absl::Status Spend(size_t bytes);

  const ContextResolver* resolver_;
  std::string_view document_base_;
  bool used_document_base_ = false;
  bool met_unknown_url_ = false;
  size_t cost_ = 0;
  int depth_ = 0;
  absl::node_hash_map<std::string, Document> documents_;
  std::vector<std::string> open_urls_;
};

}  // namespace owlpost::rdf::jsonld
