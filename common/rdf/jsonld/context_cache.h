#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "common/rdf/jsonld/context_resolver.h"

namespace owlpost::rdf::jsonld {

struct Context;

// The most that one context may take once compiled, and that one document may have compiled.
inline constexpr size_t kMaxContextBytes = size_t{64} << 20;

// How a local context applies to the active one.
enum class Scope : char {
  kEmbedded,  // A node's own @context.
  kGiven,     // One given beside the document. Its JSON may be a whole context document.
  kProperty,  // A property's scoped context, which may redefine protected terms.
  kType,      // A type's scoped context, which does not reach nested nodes.
};

// The value of an @context entry.
struct LocalContext {
  std::string_view text;  // JSON, or else a URL.
  bool is_url = false;
  std::string_view source_url;  // Of the remote context that holds it, if one does.
  Scope scope = Scope::kEmbedded;
};

// Compiles each JSON-LD context once. It remembers successes only, and a bounded amount of them.
// It never asks again for a document that it has compiled, so make a new cache when one changes.
//
// Thread-safe.
class ContextCache {
 public:
  // With no resolver, every remote context is unknown.
  explicit ContextCache(std::shared_ptr<const ContextResolver> resolver = nullptr)
      : resolver_(std::move(resolver)) {}

  // The context that results from applying `local` to `active`, in a document with that base.
  // Adds the bytes that it had to compile to `cost`.
  absl::StatusOr<std::shared_ptr<const Context>> Apply(const Context& active,
                                                       const LocalContext& local,
                                                       std::string_view base, size_t& cost);

 private:
  std::shared_ptr<const Context> Find(std::string& key, std::string_view base);

  const std::shared_ptr<const ContextResolver> resolver_;

  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const Context>> compiled_;
  size_t bytes_ = 0;
};

// Checks `text` before it is registered under `url`. It is a JSON object with an @context entry,
// or the bare value of one. Remote contexts that it names need not be known yet.
absl::Status CheckContextDocument(std::string_view url, std::string_view text);

}  // namespace owlpost::rdf::jsonld
