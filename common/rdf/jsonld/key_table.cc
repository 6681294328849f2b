#include "common/rdf/jsonld/key_table.h"

#include <optional>

#include "common/base/strings.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

void Classify(const Context& context, Key& key) {
  static const TermDefinition kUndefined;
  const TermDefinition* term = context.Find(key.name);
  key.term = term == nullptr ? &kUndefined : term;
  if (term != nullptr && term->iri.empty()) return;

  std::string scratch;
  const std::string_view iri =
      ExpandIri(context, key.name, RelativeTo::kVocabulary, "", scratch).value_or("");
  key.keyword = FindKeyword(iri);
  if (key.keyword != Keyword::kNotKeyword) return;
  key.is_property = iri.find(':') != std::string_view::npos;
  if (IsValidIri(iri)) {
    key.predicate_hash = Hash(key.predicate.Set(TermTag::kIri, iri));
    return;
  }
  key.warning = Cat("the key \"", Excerpt(key.name), "\" is dropped: ",
                    !key.is_property   ? "the context does not define it"
                    : IsBlankNode(iri) ? "the context gives it no IRI"
                                       : CheckIri(iri).message());
}

}  // namespace

const Key& KeyTable::Find(const Context& context, std::string_view name) {
  if (const auto it = index_.find({context.serial, name}); it != index_.end()) return *it->second;
  Key& key = keys_.emplace_back(Key{context.serial, std::string(name)});
  Classify(context, key);
  index_[{context.serial, key.name}] = &key;
  bytes_ += sizeof key + name.size() + key.predicate.term().bytes().size() + key.warning.size();
  return key;
}

void KeyTable::Trim() {
  if (bytes_ > size_t{4} << 20) *this = KeyTable();
}

}  // namespace owlpost::rdf::jsonld
