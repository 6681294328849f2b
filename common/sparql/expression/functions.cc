#include "common/sparql/expression/functions.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {

const Function* FindFunction(std::string_view name) {
  static const auto* const by_name = [] {
    auto* map = new absl::flat_hash_map<absl::string_view, const Function*>;
    for (const auto family :
         {TermFunctions(), StringFunctions(), RegexFunctions(), NumericFunctions(), TimeFunctions(),
          HashFunctions(), CastFunctions()}) {
      for (const BuiltIn& function : family) map->emplace(ToAbsl(function.name), &function);
    }
    return map;
  }();
  const bool is_iri = name.find(':') != std::string_view::npos;
  const auto it = by_name->find(is_iri ? ToAbsl(name) : absl::AsciiStrToUpper(ToAbsl(name)));
  return it == by_name->end() ? nullptr : it->second;
}

absl::Status CheckConstantArguments(const Function& function,
                                    absl::Span<const rdf::Term> arguments) {
  const auto check = static_cast<const BuiltIn&>(function).check;
  return check == nullptr ? absl::OkStatus() : check(arguments);
}

}  // namespace owlpost::sparql
