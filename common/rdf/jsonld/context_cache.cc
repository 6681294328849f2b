#include "common/rdf/jsonld/context_cache.h"

#include <utility>

#include "common/base/status.h"
#include "common/rdf/jsonld/context_compiler.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::rdf::jsonld {

absl::StatusOr<std::shared_ptr<const Context>> ContextCache::Apply(const Context& active,
                                                                   const LocalContext& local,
                                                                   std::string_view base,
                                                                   size_t& cost) {
  thread_local std::string key;
  key.clear();
  Append(key, active.serial, local.is_url ? "u" : "j", static_cast<int>(local.scope), " ",
         local.source_url.size(), " ", local.text.size(), " ", local.source_url, local.text);
  const size_t length_without_base = key.size();
  if (std::shared_ptr<const Context> known = Find(key, base)) return known;

  std::string new_key = std::exchange(key, {});
  ContextCompiler compiler(resolver_.get(), base);
  ASSIGN_OR_RETURN(std::shared_ptr<const Context> context, compiler.Compile(active, local));
  if (!compiler.used_document_base()) new_key.resize(length_without_base);
  const size_t bytes = compiler.cost() + new_key.size();
  cost += bytes;

  const std::lock_guard lock(mutex_);
  if (bytes_ + bytes > kMaxContextBytes) {
    compiled_.clear();
    bytes_ = 0;
  }
  bytes_ += bytes;
  return compiled_.try_emplace(std::move(new_key), std::move(context)).first->second;
}

// Most contexts hold for any base. The others have it at the end of their key.
std::shared_ptr<const Context> ContextCache::Find(std::string& key, std::string_view base) {
  const std::lock_guard lock(mutex_);
  auto it = compiled_.find(key);
  if (it == compiled_.end()) it = compiled_.find(key.append(" ").append(base));
  return it == compiled_.end() ? nullptr : it->second;
}

absl::Status CheckContextDocument(std::string_view url, std::string_view text) {
  const FixedContexts only_this(FixedContexts::Documents{{std::string(url), std::string(text)}});
  ContextCompiler compiler(&only_this, HasScheme(url) ? url : "");
  const absl::Status status =
      compiler.Compile(*Context::Initial(), {.text = url, .is_url = true}).status();
  return compiler.met_unknown_url() ? absl::OkStatus() : status;
}

}  // namespace owlpost::rdf::jsonld
