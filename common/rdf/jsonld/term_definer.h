#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "common/rdf/jsonld/context.h"
#include "common/rdf/jsonld/json.h"

namespace owlpost::rdf::jsonld {

// The entries of one context definition. A later entry replaces an earlier one, as @import needs.
class ContextEntries {
 public:
  void Add(JsonObject object);
  std::optional<Json> Find(std::string_view key) const;
  const std::vector<std::string_view>& keys() const { return keys_; }

 private:
  std::vector<std::string_view> keys_;
  absl::flat_hash_map<std::string_view, Json> values_;
};

// Create Term Definition, for all the terms of one context definition. Errors start with the
// specification's code for them.
class TermDefiner {
 public:
  struct Options {
    std::string_view source_url;
    bool protect = false;
    bool override_protected = false;

    // Hears of each new definition and its scoped context, if it has one, and may refuse it.
    absl::FunctionRef<absl::Status(const TermDefinition&, std::optional<Json>)> check;
  };

  TermDefiner(Context& context, const ContextEntries& entries, const Options& options)
      : context_(context), entries_(entries), options_(options) {}

  absl::Status DefineAll();

 private:
  // A term and what the context says of it.
  struct Source {
    std::optional<Json> operator[](std::string_view key) const;

    std::string_view term;
    Json value;  // An object, or the string or null that stands for its @id.
  };

  absl::Status Define(std::string_view term);
  absl::Status Create(const Source& source);
  absl::Status ReadType(const Source& source, TermDefinition& definition);
  absl::Status ReadReverse(const Source& source, TermDefinition& definition);
  absl::Status ReadId(const Source& source, std::string_view id, TermDefinition& definition);
  absl::Status InferId(const Source& source, TermDefinition& definition);
  absl::Status ReadIndex(const Source& source, TermDefinition& definition);

  // Expands `value`, once the terms that it depends on are defined. Null is the empty string.
  absl::StatusOr<std::string> Expand(std::string_view value);

  Context& context_;
  const ContextEntries& entries_;
  const Options& options_;
  absl::flat_hash_map<std::string_view, bool> defined_;  // False while it is being defined.
  int depth_ = 0;
};

// A base direction, as in {"@direction": "rtl"}.
bool IsDirection(Json value);

}  // namespace owlpost::rdf::jsonld
