#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "common/base/status.h"
#include "common/rdf/jsonld/expander.h"
#include "common/rdf/jsonld/term_definer.h"

namespace owlpost::rdf::jsonld {

using enum Keyword;

std::optional<Expander::Object> Expander::Open(const Context& context, JsonObject json,
                                               const Place& place) {
  Object object = {.context = &context, .begin = entries_.size()};
  if (!Collect(context, json, object.keywords)) return std::nullopt;
  object.end = entries_.size();
  const bool opened = ApplyContexts(object, place) && ApplyTypeContexts(object) &&
                      CollectNested(object) && CheckEntries(object);
  return opened ? std::optional(object) : std::nullopt;
}

bool Expander::Collect(const Context& context, JsonObject json, KeywordSet& keywords) {
  const Key* key = nullptr;
  for (const auto [name, value] : json) {
    key = &keys_.FindAfter(key, context, name);
    keywords.Add(key->keyword);
    const char* source = name.data();
    entries_.push_back({key, &context, source, value});
    if (!CheckLimits()) return false;
  }
  return true;
}

bool Expander::Rebind(Object& object, const Context* context) {
  if (context == nullptr) return false;
  if (std::exchange(object.context, context) == context) return true;
  object.keywords = {};
  for (size_t n = object.begin; n < object.end; ++n) {
    Entry& entry = entries_[n];
    entry.key = &keys_.Find(*context, entry.key->name);
    entry.context = context;
    object.keywords.Add(entry.key->keyword);
    if (!CheckLimits()) return false;
  }
  return true;
}

// Steps 7 to 9 of the Expansion Algorithm.
bool Expander::ApplyContexts(Object& object, const Place& place) {
  const Context* context = object.context;
  const TermDefinition* property =
      place.property == nullptr ? nullptr : &TermIn(*context, *place.property);
  const bool is_reference = object.end == object.begin + 1 && object.keywords.Has(kId);
  if (context->previous && !place.from_map && !object.keywords.Has(kValue) && !is_reference) {
    context = context->previous.get();
  }
  context = ApplyScoped(*context, property, Scope::kProperty);
  if (context != nullptr && object.keywords.Has(kContext)) {
    const Json local = EntryOf(object, kContext).value;
    context = local.is_string() ? Apply(*context, {.text = StringOf(local), .is_url = true})
                                : Apply(*context, {.text = simdjson::minify(local)});
  }
  return Rebind(object, context);
}

// Steps 10 and 11: in the order of the keys, and then of the types.
bool Expander::ApplyTypeContexts(Object& object) {
  object.type_context = object.context;
  if (!object.keywords.Has(kType)) return true;
  absl::InlinedVector<std::tuple<std::string_view, std::string_view, const TermDefinition*>, 2>
      types;
  for (size_t n = object.begin; n < object.end; ++n) {
    const Entry& entry = entries_[n];
    if (entry.key->keyword != kType) continue;
    current_key_ = entry.source;
    ForEachItem(entry.value, [&](Json type) {
      const TermDefinition* term =
          type.is_string() ? object.context->Find(StringOf(type)) : nullptr;
      if (term != nullptr && !term->context.empty()) {
        types.emplace_back(entry.key->name, StringOf(type), term);
      }
      return true;
    });
  }
  std::ranges::sort(types);
  const Context* context = object.context;
  for (const auto& [key, type, term] : types) {
    if (context != nullptr) context = ApplyScoped(*context, term, Scope::kType);
  }
  return Rebind(object, context);
}

// Step 14. The entries of nested objects join the object's own, and are looked at in their turn.
bool Expander::CollectNested(Object& object) {
  if (!object.keywords.Has(kNest)) return true;
  for (size_t n = object.begin; n < entries_.size(); ++n) {
    const Entry entry = entries_[n];
    if (entry.key->keyword != kNest) continue;
    current_key_ = entry.source;
    const Context* context = ApplyScoped(*entry.context, entry.key->term, Scope::kProperty);
    const auto collect = [&](Json nested) {
      KeywordSet keywords;
      if (nested.is_object() && !Collect(*context, ObjectOf(nested), keywords)) return false;
      return (nested.is_object() && !keywords.Has(kValue)) ||
             Fail("invalid @nest value: it must be an object, with no @value");
    };
    if (context == nullptr || !ForEachItem(entry.value, collect)) return false;
  }
  object.end = entries_.size();
  return true;
}

// Leaves in `object` the keywords and the number of properties that its expanded form has.
bool Expander::CheckEntries(Object& object) {
  constexpr KeywordSet kOfObjects = {kDirection, kGraph,   kId,  kIncluded, kIndex, kLanguage,
                                     kList,      kReverse, kSet, kType,     kValue};
  object.keywords = {};
  for (size_t n = object.begin; n < object.end; ++n) {
    const Entry& entry = entries_[n];
    const Key& key = *entry.key;
    if (!key.warning.empty()) writer_.Warn(key.warning);
    if (key.is_property && !entry.value.is_null()) ++object.properties;
    if (!kOfObjects.Has(key.keyword)) continue;
    current_key_ = entry.source;
    if (object.keywords.Has(key.keyword) && key.keyword != kType && key.keyword != kIncluded) {
      return Fail(
          Cat("colliding keywords: an earlier key means the same as \"", Excerpt(key.name), "\""));
    }
    if (!CheckKeyword(key.keyword, entry.value)) return false;
    object.keywords.Add(key.keyword);
  }
  return true;
}

bool Expander::CheckKeyword(Keyword keyword, Json value) {
  switch (keyword) {
    case kId:
      return value.is_string() || Fail("invalid @id value: it must be a string");
    case kType:
      return ForEachItem(value, [](Json type) { return type.is_string(); }) ||
             Fail("invalid type value: it must be a string, or an array of them");
    case kLanguage:
      return value.is_string() ||
             Fail("invalid language-tagged string: @language must be a string");
    case kDirection:
      return IsDirection(value) || Fail("invalid base direction: it must be \"ltr\" or \"rtl\"");
    case kIndex:
      return value.is_string() || Fail("invalid @index value: it must be a string");
    case kReverse:
      return value.is_object() || Fail("invalid @reverse value: it must be an object");
    default:
      return true;
  }
}

// The object has such an entry, which becomes the place of errors.
const Expander::Entry& Expander::EntryOf(const Object& object, Keyword keyword) {
  size_t n = object.begin;
  while (entries_[n].key->keyword != keyword) ++n;
  current_key_ = entries_[n].source;
  return entries_[n];
}

const Context* Expander::Apply(const Context& active, const LocalContext& local) {
  auto context = options_.context_cache->Apply(active, local, options_.base, compiled_bytes_);
  error_ = context.status();
  if (compiled_bytes_ > kMaxContextBytes) {
    Fail("context overflow: compiled, the document's contexts take over 64 MiB");
  }
  return error_.ok() ? contexts_.emplace_back(*std::move(context)).get() : nullptr;
}

const Context* Expander::ApplyDefined(const Context& active, const TermDefinition& term,
                                      Scope scope) {
  const Context*& known = scoped_[{&active, &term, scope}];
  if (known == nullptr) {
    known = Apply(active, {.text = term.context, .source_url = term.context_url, .scope = scope});
  }
  return known;
}

}  // namespace owlpost::rdf::jsonld
