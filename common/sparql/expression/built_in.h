#pragma once

// What the files of built-in functions share. To add a function, add a line to its family's table.

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/expression/functions.h"
#include "common/sparql/expression/interpreter.h"

namespace owlpost::sparql {

using xsd::Kind;
using xsd::Value;

inline constexpr size_t kAnyNumber = std::numeric_limits<size_t>::max();

// A longer computed string is an error, so that repeated doubling cannot exhaust memory.
inline constexpr size_t kMaxComputedText = size_t{64} << 20;

// One call of a function, which gives no Value for an error.
class Call {
 public:
  Call(const Interpreter& interpreter, const Expression& expression)
      : interpreter_(interpreter), expression_(expression) {}

  std::string_view name() const { return expression_.function->name; }
  size_t size() const { return expression_.arguments.size(); }

  // These evaluate an argument, anew each time.
  Value operator[](size_t i) const {
    const Value value = interpreter_.Evaluate(expression_.arguments[i]);
    workspace().work += value.term.bytes().size();
    return value;
  }
  std::optional<bool> Truth(size_t i) const { return interpreter_.Truth(expression_.arguments[i]); }

  const Environment& environment() const { return interpreter_.environment(); }
  Workspace& workspace() const { return interpreter_.workspace(); }
  Arena& arena() const { return workspace().arena; }

  // An empty buffer, which evaluating an argument may overwrite.
  std::string& Buffer() const {
    workspace().text.clear();
    return workspace().text;
  }

  // These make a result, and copy the text.
  Value Tagged(rdf::TermTag tag, std::string_view text) const;
  Value String(std::string_view text) const { return Tagged(rdf::TermTag::kString, text); }
  Value Copy(rdf::Term term) const { return TextLike(term, term.text()); }

  // A term with the language or the datatype of `model`.
  Value TextLike(rdf::Term model, std::string_view text) const;

 private:
  const Interpreter& interpreter_;
  const Expression& expression_;
};

struct BuiltIn : Function {
  Value (*evaluate)(const Call& call);

  // See CheckConstantArguments(). May be null.
  absl::Status (*check)(absl::Span<const rdf::Term> arguments) = nullptr;
};

absl::Span<const BuiltIn> TermFunctions();
absl::Span<const BuiltIn> StringFunctions();
absl::Span<const BuiltIn> RegexFunctions();
absl::Span<const BuiltIn> NumericFunctions();
absl::Span<const BuiltIn> TimeFunctions();
absl::Span<const BuiltIn> HashFunctions();
absl::Span<const BuiltIn> CastFunctions();

}  // namespace owlpost::sparql
