#include "common/rdf/jsonld/expander.h"

#include <string>

#include "common/base/status.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::rdf::jsonld {

using enum Keyword;

Expander::Expander(const ConverterOptions& options, Memory& memory, QuadWriter& writer)
    : options_(options),
      keys_(memory.keys),
      entries_(memory.entries),
      items_(memory.items),
      writer_(writer) {
  keys_.Trim();
  entries_.clear();
  items_.clear();
}

bool Expander::ExpandDocument(const Context& context, Json root) {
  return Expand(context, root, {.is_floating = true, .is_root = root.is_object()}) !=
             Result::kError &&
         CheckLimits();
}

Expander::Result Expander::Expand(const Context& context, Json element, const Place& place) {
  if (!CheckLimits()) return Result::kError;
  switch (element.type()) {
    case simdjson::dom::element_type::NULL_VALUE:
      return Result::kNull;
    case simdjson::dom::element_type::ARRAY:
      return ExpandArray(context, ArrayOf(element), place);
    case simdjson::dom::element_type::OBJECT:
      return ExpandObject(context, ObjectOf(element), place);
    default:
      return ExpandScalar(context, element, place);
  }
}

Expander::Result Expander::ExpandArray(const Context& context, JsonArray array,
                                       const Place& place) {
  for (const Json element : array) {
    const size_t first_item = items_.size();
    const Result result = Expand(context, element, place);
    if (result == Result::kError) return result;
    if (result == Result::kArray && place.in_list) MakeList(first_item, place);
  }
  return Result::kArray;
}

Expander::Result Expander::ExpandScalar(const Context& context, Json value, const Place& place) {
  if (place.is_floating) return Result::kNull;
  if (place.property == nullptr) {
    items_.push_back({QuadWriter::kDropped, Item::Kind::kValue});
  } else if (place.wrap != Wrap::kNone) {
    items_.push_back({place.id == kNoTerm ? writer_.NewBlank() : place.id, Item::Kind::kNode});
  } else {
    const Context* scoped =
        ApplyScoped(context, &TermIn(context, *place.property), Scope::kProperty);
    if (scoped == nullptr) return Result::kError;
    items_.push_back(ExpandValue(*scoped, TermIn(*scoped, *place.property), value));
  }
  return Result::kObject;
}

Expander::Item Expander::ExpandValue(const Context& context, const TermDefinition& term,
                                     Json value) {
  if (std::string_view(term.type) == "@json")
    return {writer_.JsonLiteral(value), Item::Kind::kValue};
  if (value.is_string()) return ExpandString(context, term, StringOf(value));
  return {writer_.Literal(value, term.datatype(), ""), Item::Kind::kValue};
}

Expander::Item Expander::ExpandString(const Context& context, const TermDefinition& term,
                                      std::string_view text) {
  const std::string_view type = term.type;
  if (type == "@id" || type == "@vocab") {
    const auto relative_to = type == "@id" ? RelativeTo::kBase : RelativeTo::kVocabularyOrBase;
    return {writer_.Resource(context, text, relative_to), Item::Kind::kNode};
  }
  const std::string& language = term.language ? *term.language : context.language;
  return {writer_.String(text, term.datatype(), language), Item::Kind::kValue};
}

Expander::Result Expander::ExpandObject(const Context& context, JsonObject json,
                                        const Place& place) {
  const char* const outer_key = current_key_;
  const std::optional<Object> object = Open(context, json, place);
  if (!object) return Result::kError;
  const bool is_graph = object->keywords.Has(kGraph) && object->properties == 0 &&
                        object->keywords.IsWithin({kGraph, kId, kIndex});
  const bool wraps = !object->keywords.Has(kSet) &&
                     (place.wrap == Wrap::kAll || (place.wrap == Wrap::kAllButGraphs && !is_graph));
  const Result result = wraps ? ExpandInNewGraph(*object, place) : ExpandOpenObject(*object, place);
  entries_.resize(object->begin);
  if (result != Result::kError) current_key_ = outer_key;
  return result;
}

Expander::Result Expander::ExpandInNewGraph(const Object& object, const Place& place) {
  const TermId graph = place.id == kNoTerm ? writer_.NewBlank() : place.id;
  const Result result = ExpandOpenObject(object, {.property = place.property, .graph = graph});
  if (result == Result::kObject) items_.back() = {graph, Item::Kind::kNode};
  return result;
}

Expander::Result Expander::ExpandOpenObject(const Object& object, const Place& place) {
  if (object.keywords.Has(kValue)) return ExpandValueObject(object);
  if (object.keywords.HasAny({kList, kSet})) return ExpandListOrSet(object, place);
  if (object.keywords == KeywordSet{kLanguage} && object.properties == 0) return Result::kNull;
  return ExpandNode(object, place);
}

Expander::Result Expander::ExpandValueObject(const Object& object) {
  const auto refuse = [this](std::string_view message) {
    Fail(message);
    return Result::kError;
  };
  const KeywordSet& keywords = object.keywords;
  const Json value = EntryOf(object, kValue).value;
  if (object.properties > 0 || !(keywords.IsWithin({kValue, kIndex, kType}) ||
                                 keywords.IsWithin({kValue, kIndex, kLanguage, kDirection}))) {
    return refuse("invalid value object: beside @value there can only be @type or @language");
  }
  std::string scratch;
  std::string_view type;
  if (keywords.Has(kType)) {
    const Json stated = EntryOf(object, kType).value;
    if (!stated.is_string()) return refuse("invalid typed value: a value has one @type");
    type = ExpandIri(*object.type_context, StringOf(stated), RelativeTo::kVocabularyOrBase,
                     options_.base, scratch)
               .value_or("");
  }
  if (type == "@json") {
    items_.push_back({writer_.JsonLiteral(value), Item::Kind::kValue});
    return Result::kObject;
  }
  if (value.is_null()) return Result::kNull;
  if (value.is_array() || value.is_object()) {
    return refuse("invalid value object value: @value must be a string, a number or a boolean");
  }
  if (keywords.Has(kType) && !IsValidIri(type)) {
    return refuse(Cat("invalid typed value: ", CheckIri(type).message()));
  }
  if (keywords.Has(kLanguage) && !value.is_string()) {
    return refuse("invalid language-tagged value: only a string can have a @language");
  }
  const std::string_view language =
      keywords.Has(kLanguage) ? StringOf(EntryOf(object, kLanguage).value) : "";
  items_.push_back({writer_.Literal(value, type, language), Item::Kind::kValue});
  return Result::kObject;
}

Expander::Result Expander::ExpandListOrSet(const Object& object, const Place& place) {
  const Keyword kind = object.keywords.Has(kList) ? kList : kSet;
  const Entry entry = EntryOf(object, kind);
  if (object.properties > 0 || !object.keywords.IsWithin({kind, kIndex})) {
    Fail("invalid set or list object: beside @list or @set there can only be @index");
    return Result::kError;
  }
  if (kind == kList && place.is_floating) return Result::kNull;
  Place inner = place;
  inner.from_map = inner.is_root = false;
  if (kind == kSet) return Expand(*entry.context, entry.value, inner);

  inner.in_list = true;
  inner.id = kNoTerm;
  const size_t first_item = items_.size();
  if (Expand(*entry.context, entry.value, inner) == Result::kError) return Result::kError;
  MakeList(first_item, place);
  return Result::kObject;
}

// Replaces the items from `first_item` on with a list of them.
void Expander::MakeList(size_t first_item, const Place& place) {
  const TermId graph = place.is_linked ? place.graph : QuadWriter::kDropped;
  const TermId first = writer_.Rdf("first");
  const TermId rest = writer_.Rdf("rest");
  TermId head = writer_.Rdf("nil");
  for (; items_.size() > first_item; items_.pop_back()) {
    const TermId cell = writer_.NewBlank();
    writer_.Add(cell, first, items_.back().id, graph);
    writer_.Add(cell, rest, head, graph);
    head = cell;
  }
  items_.push_back({head, Item::Kind::kList});
}

bool Expander::FailOnLimit() {
  return Fail(writer_.within_budget() ? "the document's different keys take over 256 MiB"
                                      : ExpansionBudget::kExceeded);
}

bool Expander::Fail(std::string_view message) {
  error_ = InvalidArgument(message);
  return false;
}

}  // namespace owlpost::rdf::jsonld
