#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/jsonld/keyword.h"

// The names are those of https://www.w3.org/TR/json-ld11-api/#context-processing-algorithms.
namespace owlpost::rdf::jsonld {

struct TermDefinition {
  std::string_view datatype() const { return type.starts_with('@') ? std::string_view() : type; }

  std::string iri;   // An IRI, a blank node or a keyword. Empty if the term is mapped to null.
  std::string type;  // An IRI, @id, @vocab, @json or @none, or empty.
  std::optional<std::string> language;   // An empty one overrides the default with none.
  std::optional<std::string> direction;  // RDF has no place for it.
  std::string index;
  std::string nest;
  std::string context;      // The scoped context, as canonical JSON, or empty.
  std::string context_url;  // The remote context that it is written in, if any.
  KeywordSet container;
  bool is_reverse = false;
  bool is_prefix = false;
  bool is_protected = false;

  friend bool operator==(const TermDefinition&, const TermDefinition&) = default;
};

// An active context. It holds only what it changes in its parent's terms, so a small context on
// top of a large one is cheap. It never changes once it is compiled.
struct Context : std::enable_shared_from_this<Context> {
  // The one with no terms.
  static const std::shared_ptr<const Context>& Initial();

  // A new context that means the same as `parent`.
  static std::shared_ptr<Context> Derive(std::shared_ptr<const Context> parent);

  // Returns null if the term is not defined.
  const TermDefinition* Find(std::string_view term) const;

  // A null `definition` removes the term.
  void Define(std::string_view term, std::shared_ptr<const TermDefinition> definition);

  uint64_t serial = 0;  // No other context of this process has it.
  std::shared_ptr<const Context> parent;
  absl::flat_hash_map<std::string, std::shared_ptr<const TermDefinition>> terms;
  int depth = 0;  // The number of ancestors.
  size_t protected_terms = 0;

  // With none, the document's base applies. So documents with different bases share contexts.
  std::optional<std::string> base;
  std::optional<std::string> vocabulary;
  std::string language;
  std::shared_ptr<const Context> previous;  // What nested nodes revert to, if anything.
};

// What a string is relative to, if it is no IRI.
enum class RelativeTo { kBase, kVocabulary, kVocabularyOrBase };

// IRI Expansion. The result is `value` itself, or points into `context` or `scratch`.
std::optional<std::string_view> ExpandIri(const Context& context, std::string_view value,
                                          RelativeTo relative_to, std::string_view document_base,
                                          std::string& scratch);

inline bool IsBlankNode(std::string_view text) { return text.starts_with("_:"); }

}  // namespace owlpost::rdf::jsonld
