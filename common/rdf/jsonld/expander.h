#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/jsonld/key_table.h"
#include "common/rdf/jsonld/quad_writer.h"

namespace owlpost::rdf::jsonld {

// The Expansion Algorithm, Node Map Generation and Deserialize JSON-LD to RDF of
// https://www.w3.org/TR/json-ld11-api/, fused into one walk over one document.
//
// Where the specification returns an expanded object, this writes the object's own quads and
// pushes an Item, which is all that the caller needs to link to it. What the specification adds to
// an object afterwards, such as the id from an id map, is passed down in a Place instead.
//
// expander_entries.cc opens an object, expander.cc decides what it is, and expander_nodes.cc reads
// the entries of a node.
class Expander {
 public:
  struct Item {
    enum class Kind { kNode, kValue, kList };

    TermId id;
    Kind kind;
  };

  // A member of an object, or of one that is nested in it with @nest.
  struct Entry {
    const Key* key;
    const Context* context;
    const char* source;  // Where the parser holds the key.
    Json value;
  };

  // Reused from one document to the next.
  struct Memory {
    KeyTable keys;
    std::vector<Entry> entries;  // A stack: those of each open object.
    std::vector<Item> items;     // A stack: the values that are not linked yet.
  };

  Expander(const ConverterOptions& options, Memory& memory, QuadWriter& writer);

  // If it returns false, error() is about the value of current_key().
  bool ExpandDocument(const Context& context, Json root);
  const absl::Status& error() const { return error_; }
  const char* current_key() const { return current_key_; }

 private:
  static constexpr size_t kMaxKeyBytes = size_t{256} << 20;

  // What an element expanded to. All but kError and kNull may have pushed items.
  enum class Result { kError, kNull, kObject, kArray };

  // Which values a graph container puts in a graph of their own.
  enum class Wrap { kNone, kAll, kAllButGraphs };

  // Where a value stands.
  struct Place {
    const Key* property = nullptr;  // The active property.
    TermId graph = kNoTerm;
    TermId id = kNoTerm;  // From an id map.
    Wrap wrap = Wrap::kNone;
    bool is_floating = false;  // At the top of a graph, where only nodes count.
    bool is_root = false;
    bool is_linked = false;  // A quad will point at it.
    bool in_list = false;
    bool from_map = false;
  };

  // An open object.
  struct Object {
    const Context* context;
    const Context* type_context;  // As it was before the object's own types changed it.
    size_t begin;                 // Its range in `entries_`.
    size_t end;
    KeywordSet keywords;
    size_t properties = 0;
  };

  // A node whose entries are being read.
  struct Node {
    TermId id;
    TermId graph;
    bool is_reversed = false;  // The entries are those of an @reverse map.
  };

  Result Expand(const Context& context, Json element, const Place& place);
  Result ExpandArray(const Context& context, JsonArray array, const Place& place);
  Result ExpandScalar(const Context& context, Json value, const Place& place);
  Result ExpandObject(const Context& context, JsonObject json, const Place& place);
  Result ExpandInNewGraph(const Object& object, const Place& place);
  Result ExpandOpenObject(const Object& object, const Place& place);
  Result ExpandValueObject(const Object& object);
  Result ExpandListOrSet(const Object& object, const Place& place);
  Item ExpandValue(const Context& context, const TermDefinition& term, Json value);
  Item ExpandString(const Context& context, const TermDefinition& term, std::string_view text);
  void MakeList(size_t first_item, const Place& place);

  // Pushes the object's entries, and finds the context that they are in.
  std::optional<Object> Open(const Context& context, JsonObject json, const Place& place);
  bool Collect(const Context& context, JsonObject json, KeywordSet& keywords);
  bool Rebind(Object& object, const Context* context);
  bool ApplyContexts(Object& object, const Place& place);
  bool ApplyTypeContexts(Object& object);
  bool CollectNested(Object& object);
  bool CheckEntries(Object& object);
  bool CheckKeyword(Keyword keyword, Json value);
  const Entry& EntryOf(const Object& object, Keyword keyword);

  Result ExpandNode(const Object& object, const Place& place);
  bool ExpandKeyword(const Object& object, const Entry& entry, const Node& node, TermId own_graph);
  bool ExpandReverseMap(const Entry& entry, const Node& node);
  bool ExpandProperty(const Entry& entry, const Node& node);
  bool ExpandPropertyValue(const Entry& entry, Place& place);
  bool ExpandLanguageMap(const Entry& entry);
  bool ExpandMap(const Entry& entry, const Place& place);
  bool AddIndex(const Entry& entry, std::string_view index, size_t first_item, TermId graph);
  bool AreNodes(size_t first_item) const;
  static bool IsNone(const Context& context, std::string_view key);

  // These return null after an error.
  const Context* Apply(const Context& active, const LocalContext& local);
  const Context* ApplyScoped(const Context& active, const TermDefinition* term, Scope scope) {
    return term == nullptr || term->context.empty() ? &active : ApplyDefined(active, *term, scope);
  }
  const Context* ApplyDefined(const Context& active, const TermDefinition& term, Scope scope);

  // The definition that the active property has in `context`.
  const TermDefinition& TermIn(const Context& context, const Key& key) {
    return *(key.context_serial == context.serial ? key : keys_.Find(context, key.name)).term;
  }

  bool CheckLimits() {
    return (writer_.within_budget() && keys_.bytes() <= kMaxKeyBytes) || FailOnLimit();
  }
  bool FailOnLimit();
  bool Fail(std::string_view message);

  const ConverterOptions& options_;
  KeyTable& keys_;
  std::vector<Entry>& entries_;
  std::vector<Item>& items_;
  QuadWriter& writer_;
  absl::Status error_;
  const char* current_key_ = nullptr;
  size_t compiled_bytes_ = 0;
  std::vector<std::shared_ptr<const Context>> contexts_;  // Kept alive to the end.
  absl::flat_hash_map<std::tuple<const Context*, const TermDefinition*, Scope>, const Context*>
      scoped_;
};

}  // namespace owlpost::rdf::jsonld
