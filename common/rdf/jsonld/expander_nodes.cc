#include <algorithm>

#include "common/rdf/jsonld/expander.h"

namespace owlpost::rdf::jsonld {

using enum Keyword;

Expander::Result Expander::ExpandNode(const Object& object, const Place& place) {
  Node node = {place.id, place.graph};
  if (object.keywords.Has(kId)) {
    const Entry& entry = EntryOf(object, kId);
    node.id = writer_.Resource(*entry.context, StringOf(entry.value), RelativeTo::kBase);
  } else if (node.id == kNoTerm) {
    node.id = writer_.NewBlank();
  }
  const bool is_default_graph =
      place.is_root && object.keywords == KeywordSet{kGraph} && object.properties == 0;
  const TermId own_graph = is_default_graph ? kNoTerm : node.id;
  for (size_t n = object.begin; n < object.end; ++n) {
    const Entry entry = entries_[n];
    current_key_ = entry.source;
    if (!(entry.key->is_property ? ExpandProperty(entry, node)
                                 : ExpandKeyword(object, entry, node, own_graph))) {
      return Result::kError;
    }
  }
  items_.push_back({node.id, Item::Kind::kNode});
  return Result::kObject;
}

bool Expander::ExpandKeyword(const Object& object, const Entry& entry, const Node& node,
                             TermId own_graph) {
  const Keyword keyword = entry.key->keyword;
  if (keyword == kReverse) return ExpandReverseMap(entry, node);
  if (keyword == kType) {
    const Context& context =
        entry.context == object.context ? *object.type_context : *entry.context;
    const TermId predicate = writer_.Rdf("type");
    return ForEachItem(entry.value, [&](Json type) {
      writer_.Add(node.id, predicate,
                  writer_.Resource(context, StringOf(type), RelativeTo::kVocabularyOrBase),
                  node.graph);
      return CheckLimits();
    });
  }
  if (keyword != kGraph && keyword != kIncluded) return true;
  const size_t first_item = items_.size();
  const Place place = keyword == kGraph ? Place{.graph = own_graph, .is_floating = true}
                                        : Place{.graph = node.graph};
  if (Expand(*entry.context, entry.value, place) == Result::kError) return false;
  const bool valid = keyword == kGraph || AreNodes(first_item);
  items_.resize(first_item);
  return valid || Fail("invalid @included value: it must hold node objects");
}

bool Expander::ExpandReverseMap(const Entry& entry, const Node& node) {
  const std::optional<Object> map = Open(*entry.context, ObjectOf(entry.value), {});
  if (!map) return false;
  for (size_t n = map->begin; n < map->end; ++n) {
    const Entry reversed = entries_[n];
    current_key_ = reversed.source;
    if (reversed.key->keyword != kNotKeyword && reversed.key->keyword != kContext) {
      return Fail("invalid reverse property map: @reverse can hold only properties");
    }
    if (reversed.key->is_property && !ExpandProperty(reversed, {node.id, node.graph, true})) {
      return false;
    }
  }
  entries_.resize(map->begin);
  return true;
}

bool Expander::ExpandProperty(const Entry& entry, const Node& node) {
  const TermDefinition& term = *entry.key->term;
  const bool is_reverse = term.is_reverse;
  const TermId predicate = writer_.Predicate(*entry.key);
  // Most of plain JSON is keys with one value each, which need none of what follows.
  if (IsScalar(entry.value) && term.container == KeywordSet() && term.context.empty() &&
      !is_reverse && !node.is_reversed) {
    writer_.Add(node.id, predicate, ExpandValue(*entry.context, term, entry.value).id, node.graph);
    return CheckLimits();
  }
  const size_t first_item = items_.size();
  Place place = {.property = entry.key,
                 .graph = node.graph,
                 .is_linked = node.id != QuadWriter::kDropped && predicate != QuadWriter::kDropped};
  if (!ExpandPropertyValue(entry, place)) return false;
  if ((is_reverse || node.is_reversed) && !AreNodes(first_item)) {
    return Fail("invalid reverse property value: it must be a node, not a value or a list");
  }
  for (size_t n = first_item; n < items_.size(); ++n) {
    if (is_reverse == node.is_reversed) {
      writer_.Add(node.id, predicate, items_[n].id, node.graph);
    } else {
      writer_.Add(items_[n].id, predicate, node.id, node.graph);
    }
  }
  items_.resize(first_item);
  return true;
}

// Steps 13.5 to 13.12 of the Expansion Algorithm.
bool Expander::ExpandPropertyValue(const Entry& entry, Place& place) {
  const TermDefinition& term = *entry.key->term;
  const KeywordSet container = term.container;
  const bool is_map = container.HasAny({kIndex, kType, kId});
  if (container.Has(kGraph) && !is_map) place.wrap = Wrap::kAll;
  place.in_list = container.Has(kList);
  const size_t first_item = items_.size();
  Result result = Result::kObject;
  if (std::string_view(term.type) == "@json") {
    items_.push_back({writer_.JsonLiteral(entry.value), Item::Kind::kValue});
  } else if (container.Has(kLanguage) && entry.value.is_object()) {
    return ExpandLanguageMap(entry);
  } else if (is_map && entry.value.is_object()) {
    return ExpandMap(entry, place);
  } else {
    result = Expand(*entry.context, entry.value, place);
  }
  if (place.in_list && (result == Result::kArray ||
                        (result == Result::kObject && items_.back().kind != Item::Kind::kList))) {
    MakeList(first_item, place);
  }
  return result != Result::kError;
}

bool Expander::ExpandLanguageMap(const Entry& entry) {
  for (const auto [key, values] : ObjectOf(entry.value)) {
    current_key_ = key.data();
    const std::string_view language = IsNone(*entry.context, key) ? "" : key;
    const auto push = [&](Json text) {
      if (text.is_null()) return true;
      if (!text.is_string()) return Fail("invalid language map value: it must be a string");
      items_.push_back({writer_.Literal(text, "", language), Item::Kind::kValue});
      return CheckLimits();
    };
    if (!ForEachItem(values, push)) return false;
  }
  return true;
}

// An index map, an id map or a type map.
bool Expander::ExpandMap(const Entry& entry, const Place& place) {
  const KeywordSet container = entry.key->term->container;
  const Context& active = *entry.context;
  for (const auto [index, values] : ObjectOf(entry.value)) {
    current_key_ = index.data();
    const Context* context = &active;
    if (container.Has(kType)) {
      if (active.previous) context = active.previous.get();
      context = ApplyScoped(*context, context->Find(index), Scope::kType);
      if (context == nullptr) return false;
    }
    const bool is_none = IsNone(active, index);
    Place inner = place;
    inner.from_map = true;
    if (container.Has(kGraph)) inner.wrap = Wrap::kAllButGraphs;
    if (container.Has(kId) && !is_none)
      inner.id = writer_.Resource(active, index, RelativeTo::kBase);
    const size_t first_item = items_.size();
    if (Expand(*context, values, inner) == Result::kError) return false;
    if (!is_none && !AddIndex(entry, index, first_item, place.graph)) return false;
  }
  return true;
}

// States the key of a type map, or of a map that is indexed by a property, of the new items.
bool Expander::AddIndex(const Entry& entry, std::string_view index, size_t first_item,
                        TermId graph) {
  const TermDefinition& term = *entry.key->term;
  const Context& context = *entry.context;
  TermId predicate = kNoTerm;
  TermId object = kNoTerm;
  if (term.container.Has(kType)) {
    predicate = writer_.Rdf("type");
    object = writer_.Resource(context, index, RelativeTo::kVocabularyOrBase);
  } else if (!term.index.empty()) {
    const Key& property = keys_.Find(context, term.index);
    predicate = writer_.Predicate(property);
    object = ExpandString(context, *property.term, index).id;
  } else {
    return true;
  }
  for (size_t n = first_item; n < items_.size(); ++n) {
    if (items_[n].kind == Item::Kind::kNode) {
      writer_.Add(items_[n].id, predicate, object, graph);
    } else if (items_[n].kind == Item::Kind::kValue && !term.index.empty()) {
      return Fail("invalid value object: a value cannot be indexed by a property");
    }
  }
  return true;
}

bool Expander::AreNodes(size_t first_item) const {
  return std::all_of(items_.begin() + first_item, items_.end(),
                     [](const Item& item) { return item.kind == Item::Kind::kNode; });
}

bool Expander::IsNone(const Context& context, std::string_view key) {
  const TermDefinition* alias = context.Find(key);
  return key == "@none" || (alias != nullptr && alias->iri == "@none");
}

}  // namespace owlpost::rdf::jsonld
