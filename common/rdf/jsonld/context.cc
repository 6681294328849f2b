#include "common/rdf/jsonld/context.h"

#include <atomic>
#include <utility>

#include "common/base/strings.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::rdf::jsonld {

const std::shared_ptr<const Context>& Context::Initial() {
  static const auto* const initial =
      new std::shared_ptr<const Context>(std::make_shared<Context>());
  return *initial;
}

std::shared_ptr<Context> Context::Derive(std::shared_ptr<const Context> parent) {
  constexpr int kMaxDepth = 16;
  static std::atomic<uint64_t> serials = 0;
  auto child = std::make_shared<Context>();
  child->serial = ++serials;
  child->protected_terms = parent->protected_terms;
  child->base = parent->base;
  child->vocabulary = parent->vocabulary;
  child->language = parent->language;
  child->previous = parent->previous;
  if (parent->depth == kMaxDepth) {
    // Folding the upper layers into one keeps lookups short. The large ones are usually lowest.
    for (; parent->depth > kMaxDepth / 2; parent = parent->parent) {
      child->terms.insert(parent->terms.begin(), parent->terms.end());
    }
  }
  child->depth = parent->depth + 1;
  child->parent = std::move(parent);
  return child;
}

const TermDefinition* Context::Find(std::string_view term) const {
  for (const Context* layer = this; layer != nullptr; layer = layer->parent.get()) {
    if (layer->terms.empty()) continue;
    const auto it = layer->terms.find(ToAbsl(term));
    if (it != layer->terms.end()) return it->second.get();
  }
  return nullptr;
}

void Context::Define(std::string_view term, std::shared_ptr<const TermDefinition> definition) {
  const TermDefinition* old = Find(term);
  if (old == nullptr && definition == nullptr) return;
  if (old != nullptr && old->is_protected) --protected_terms;
  if (definition != nullptr && definition->is_protected) ++protected_terms;
  terms[ToAbsl(term)] = std::move(definition);
}

std::optional<std::string_view> ExpandIri(const Context& context, std::string_view value,
                                          RelativeTo relative_to, std::string_view document_base,
                                          std::string& scratch) {
  if (LooksLikeKeyword(value)) return IsKeyword(value) ? std::optional(value) : std::nullopt;
  const bool use_vocabulary = relative_to != RelativeTo::kBase;
  if (const TermDefinition* term = context.Find(value)) {
    if (use_vocabulary && term->iri.empty()) return std::nullopt;
    if (use_vocabulary || IsKeyword(term->iri)) return term->iri;
  }
  if (const size_t colon = value.find(':', 1); colon != std::string_view::npos) {
    const std::string_view suffix = value.substr(colon + 1);
    if (IsBlankNode(value) || suffix.starts_with("//")) return value;
    const TermDefinition* prefix = context.Find(value.substr(0, colon));
    if (prefix != nullptr && prefix->is_prefix && !prefix->iri.empty()) {
      return scratch.assign(prefix->iri).append(suffix);
    }
    if (HasScheme(value)) return value;
  }
  if (use_vocabulary && context.vocabulary)
    return scratch.assign(*context.vocabulary).append(value);
  if (relative_to == RelativeTo::kVocabulary) return value;
  return scratch = ResolveIri(context.base ? *context.base : document_base, value);
}

}  // namespace owlpost::rdf::jsonld
