#include "common/rdf/jsonld/term_definer.h"

#include <memory>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

using enum Keyword;

absl::Status BadTerm(std::string_view code, std::string_view term, std::string_view cause) {
  return InvalidArgument(code, " in the term \"", Excerpt(term), "\": ", cause);
}

bool IsIriOrBlankNode(std::string_view text) { return HasScheme(text) || IsBlankNode(text); }
bool IsReserved(std::string_view text) { return LooksLikeKeyword(text) && !IsKeyword(text); }

bool HasOnly(JsonObject object, KeywordSet allowed) {
  for (const auto [key, value] : object) {
    if (!allowed.Has(FindKeyword(key))) return false;
  }
  return true;
}

// @type is the one keyword that a context may say something of.
bool OnlyMakesTypeASet(Json value) {
  if (!value.is_object() || ObjectOf(value).size() == 0) return false;
  Json container;
  return HasOnly(ObjectOf(value), {kContainer, kProtected}) &&
         (value["@container"].get(container) != simdjson::SUCCESS ||
          (container.is_string() && StringOf(container) == "@set"));
}

std::optional<KeywordSet> ParseContainer(Json value) {
  KeywordSet set;
  ForEachItem(value, [&set](Json item) {
    set.Add(item.is_string() ? FindKeyword(StringOf(item)) : kNotKeyword);
    return true;
  });
  const bool valid = set.IsWithin({kList}) || set.IsWithin({kSet, kGraph, kId}) ||
                     set.IsWithin({kSet, kGraph, kIndex}) || set.IsWithin({kSet, kType}) ||
                     set.IsWithin({kSet, kLanguage});
  return valid ? std::optional(set) : std::nullopt;
}

absl::Status ReadContainer(std::string_view term, Json value, TermDefinition& definition) {
  if (value.is_null()) return absl::OkStatus();
  const std::optional<KeywordSet> container = ParseContainer(value);
  if (definition.is_reverse && !(container && container->IsWithin({kSet, kIndex}))) {
    return BadTerm("invalid reverse property", term, "its @container must be @set or @index");
  }
  if (!container) {
    return BadTerm("invalid container mapping", term,
                   Cat(Excerpt(CanonicalJson(value)), " is no kind of container"));
  }
  definition.container = *container;
  if (!container->Has(kType)) return absl::OkStatus();
  if (definition.type.empty()) definition.type = "@id";
  if (definition.type == "@id" || definition.type == "@vocab") return absl::OkStatus();
  return BadTerm("invalid type mapping", term, "a type map's @type must be @id or @vocab");
}

// Reads an entry that depends on nothing but the term's IRI and type.
absl::Status ReadEntry(std::string_view term, std::string_view key, Json value,
                       TermDefinition& definition) {
  const std::string_view text = value.is_string() ? StringOf(value) : "";
  switch (FindKeyword(key)) {
    case kId:
    case kReverse:
    case kType:
    case kIndex:
      return absl::OkStatus();
    case kContainer:
      return ReadContainer(term, value, definition);
    case kContext:
      definition.context = CanonicalJson(value);
      return absl::OkStatus();
    case kProtected:
      if (value.get(definition.is_protected) == simdjson::SUCCESS) return absl::OkStatus();
      return BadTerm("invalid @protected value", term, "it must be true or false");
    case kLanguage:
      definition.language = text;
      if (value.is_string() || value.is_null()) return absl::OkStatus();
      return BadTerm("invalid language mapping", term, "it must be a string or null");
    case kDirection:
      definition.direction = text;
      if (IsDirection(value) || value.is_null()) return absl::OkStatus();
      return BadTerm("invalid base direction", term, "it must be \"ltr\", \"rtl\" or null");
    case kNest:
      definition.nest = text;
      if (value.is_string() && (text == "@nest" || !IsKeyword(text))) return absl::OkStatus();
      return BadTerm("invalid @nest value", term, "it must be @nest or a term");
    case kPrefix:
      if (value.get(definition.is_prefix) != simdjson::SUCCESS) {
        return BadTerm("invalid @prefix value", term, "it must be true or false");
      }
      if (term.find_first_of(":/") == std::string_view::npos &&
          !(definition.is_prefix && IsKeyword(definition.iri))) {
        return absl::OkStatus();
      }
      return BadTerm("invalid term definition", term, "an IRI or a keyword cannot be a prefix");
    default:
      return BadTerm("invalid term definition", term, Cat("unknown entry \"", Excerpt(key), "\""));
  }
}

bool MeansTheSame(TermDefinition definition, const TermDefinition& other) {
  definition.is_protected = other.is_protected;
  definition.context_url = other.context_url;
  return definition == other;
}

}  // namespace

bool IsDirection(Json value) {
  return value.is_string() && (StringOf(value) == "ltr" || StringOf(value) == "rtl");
}

void ContextEntries::Add(JsonObject object) {
  for (const auto [key, value] : object) {
    if (values_.insert_or_assign(key, value).second) keys_.push_back(key);
  }
}

std::optional<Json> ContextEntries::Find(std::string_view key) const {
  const auto it = values_.find(key);
  return it == values_.end() ? std::nullopt : std::optional(it->second);
}

std::optional<Json> TermDefiner::Source::operator[](std::string_view key) const {
  if (!value.is_object()) return key == "@id" ? std::optional(value) : std::nullopt;
  Json entry;
  return value[key].get(entry) == simdjson::SUCCESS ? std::optional(entry) : std::nullopt;
}

absl::Status TermDefiner::DefineAll() {
  constexpr KeywordSet kSettings = {kBase,      kDirection, kImport,  kLanguage,
                                    kPropagate, kProtected, kVersion, kVocab};
  for (const std::string_view key : entries_.keys()) {
    if (!kSettings.Has(FindKeyword(key))) RETURN_IF_ERROR(Define(key));
  }
  return absl::OkStatus();
}

// Does nothing unless `term` is one of the entries, and still to be defined.
absl::Status TermDefiner::Define(std::string_view term) {
  constexpr int kMaxDepth = 64;
  const std::optional<Json> value = entries_.Find(term);
  if (!value) return absl::OkStatus();
  const auto [state, is_new] = defined_.try_emplace(term, false);
  if (!is_new) {
    if (state->second) return absl::OkStatus();
    return BadTerm("cyclic IRI mapping", term, "it is defined by way of itself");
  }
  if (++depth_ > kMaxDepth) {
    return BadTerm("context overflow", term, "over 64 terms are defined by way of each other");
  }
  RETURN_IF_ERROR(Create({term, *value}));
  --depth_;
  defined_[term] = true;
  return absl::OkStatus();
}

absl::Status TermDefiner::Create(const Source& source) {
  const auto& [term, value] = source;
  if (term.empty()) return BadTerm("invalid term definition", term, "a term cannot be empty");
  if (IsKeyword(term) && !(term == "@type" && OnlyMakesTypeASet(value))) {
    return BadTerm("keyword redefinition", term, "a keyword cannot be defined");
  }
  if (IsReserved(term)) return absl::OkStatus();
  if (!value.is_object() && !value.is_string() && !value.is_null()) {
    return BadTerm("invalid term definition", term, "it must be a string, an object or null");
  }

  std::optional<TermDefinition> locked;
  if (const TermDefinition* old = context_.Find(term)) {
    if (old->is_protected && !options_.override_protected) locked = *old;
    context_.Define(term, nullptr);
  }
  const auto redefinition = [term = term] {
    return BadTerm("protected term redefinition", term, "an earlier context protects it");
  };

  TermDefinition definition = {.is_protected = options_.protect};
  RETURN_IF_ERROR(ReadType(source, definition));
  const std::optional<Json> reverse = source["@reverse"];
  const std::optional<Json> id = reverse ? reverse : source["@id"];
  if (id && !id->is_string() && (reverse || !id->is_null())) {
    return BadTerm("invalid IRI mapping", term, "its @id or @reverse must be a string");
  }
  const std::string_view id_text = id && id->is_string() ? StringOf(*id) : term;
  if (IsReserved(id_text)) return locked ? redefinition() : absl::OkStatus();
  if (reverse) {
    RETURN_IF_ERROR(ReadReverse(source, definition));
  } else if (!id || !id->is_null()) {
    RETURN_IF_ERROR(id_text == term ? InferId(source, definition)
                                    : ReadId(source, id_text, definition));
  }
  if (value.is_object()) {
    for (const auto [key, entry] : ObjectOf(value)) {
      RETURN_IF_ERROR(ReadEntry(term, key, entry, definition));
    }
  }
  RETURN_IF_ERROR(ReadIndex(source, definition));
  if (source["@type"]) definition.language = definition.direction = std::nullopt;
  if (!definition.context.empty()) definition.context_url = options_.source_url;

  const absl::Status checked = options_.check(definition, source["@context"]);
  if (!checked.ok()) return At(Cat("in the term \"", Excerpt(term), "\""), checked);
  if (locked && !MeansTheSame(definition, *locked)) return redefinition();
  context_.Define(term, std::make_shared<TermDefinition>(std::move(locked ? *locked : definition)));
  return absl::OkStatus();
}

absl::Status TermDefiner::ReadType(const Source& source, TermDefinition& definition) {
  constexpr KeywordSet kAllowed = {kId, kJson, kNone, kVocab};
  const std::optional<Json> type = source["@type"];
  if (!type) return absl::OkStatus();
  if (type->is_string()) {
    ASSIGN_OR_RETURN(definition.type, Expand(StringOf(*type)));
  }
  if (kAllowed.Has(FindKeyword(definition.type)) || IsValidIri(definition.type)) {
    return absl::OkStatus();
  }
  return BadTerm("invalid type mapping", source.term,
                 "its @type must be an IRI, @id, @vocab, @json or @none");
}

absl::Status TermDefiner::ReadReverse(const Source& source, TermDefinition& definition) {
  if (source["@id"] || source["@nest"]) {
    return BadTerm("invalid reverse property", source.term, "it cannot have @id or @nest");
  }
  definition.is_reverse = true;
  ASSIGN_OR_RETURN(definition.iri, Expand(StringOf(*source["@reverse"])));
  if (IsIriOrBlankNode(definition.iri)) return absl::OkStatus();
  return BadTerm("invalid IRI mapping", source.term, "its @reverse is no absolute IRI");
}

absl::Status TermDefiner::ReadId(const Source& source, std::string_view id,
                                 TermDefinition& definition) {
  const std::string_view term = source.term;
  ASSIGN_OR_RETURN(definition.iri, Expand(id));
  const std::string_view iri = definition.iri;
  if (iri == "@context") return BadTerm("invalid keyword alias", term, "@context has no alias");
  if (!IsKeyword(iri) && !IsIriOrBlankNode(iri)) {
    return BadTerm("invalid IRI mapping", term, Cat("\"", Excerpt(id), "\" is no absolute IRI"));
  }
  if (term.find(':', 1) < term.size() - 1 || term.find('/') != std::string_view::npos) {
    defined_[term] = true;
    ASSIGN_OR_RETURN(const std::string own, Expand(term));
    if (own == iri) return absl::OkStatus();
    return BadTerm("invalid IRI mapping", term, "it looks like an IRI, but stands for another");
  }
  const bool ends_in_delimiter = std::string_view(":/?#[]@").find(iri.back()) != iri.npos;
  definition.is_prefix = source.value.is_string() && term.find(':') == term.npos &&
                         (ends_in_delimiter || IsBlankNode(iri));
  return absl::OkStatus();
}

absl::Status TermDefiner::InferId(const Source& source, TermDefinition& definition) {
  const std::string_view term = source.term;
  definition.iri = term;
  if (const size_t colon = term.find(':', 1); colon != std::string_view::npos) {
    if (IsBlankNode(term) || term.substr(colon + 1).starts_with("//")) return absl::OkStatus();
    RETURN_IF_ERROR(Define(term.substr(0, colon)));
    const TermDefinition* prefix = context_.Find(term.substr(0, colon));
    if (prefix != nullptr) definition.iri.replace(0, colon + 1, prefix->iri);
    return absl::OkStatus();
  }
  if (term == "@type") return absl::OkStatus();
  if (!context_.vocabulary) {
    return BadTerm("invalid IRI mapping", term, "it has no @id, and the context has no @vocab");
  }
  definition.iri.insert(0, *context_.vocabulary);
  return absl::OkStatus();
}

absl::Status TermDefiner::ReadIndex(const Source& source, TermDefinition& definition) {
  const std::optional<Json> index = source["@index"];
  if (!index) return absl::OkStatus();
  if (definition.container.Has(kIndex) && index->is_string()) {
    definition.index = StringOf(*index);
    ASSIGN_OR_RETURN(const std::string property, Expand(StringOf(*index)));
    if (HasScheme(property)) return absl::OkStatus();
  }
  return BadTerm("invalid term definition", source.term,
                 "its @index must name a property, and its @container must be @index");
}

absl::StatusOr<std::string> TermDefiner::Expand(std::string_view value) {
  if (!LooksLikeKeyword(value)) {
    RETURN_IF_ERROR(Define(value));
    const size_t colon = value.find(':', 1);
    if (colon != value.npos && !IsBlankNode(value) && !value.substr(colon + 1).starts_with("//") &&
        context_.Find(value) == nullptr) {
      RETURN_IF_ERROR(Define(value.substr(0, colon)));
    }
  }
  std::string scratch;
  return std::string(ExpandIri(context_, value, RelativeTo::kVocabulary, "", scratch).value_or(""));
}

}  // namespace owlpost::rdf::jsonld
