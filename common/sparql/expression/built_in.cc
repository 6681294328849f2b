#include "common/sparql/expression/built_in.h"

#include <algorithm>

namespace owlpost::sparql {

Value Call::Tagged(rdf::TermTag tag, std::string_view text) const {
  const char head = static_cast<char>(tag);
  return TextLike(rdf::Term::FromBytes({&head, 1}), text);
}

Value Call::TextLike(rdf::Term model, std::string_view text) const {
  if (text.size() > kMaxComputedText) return {};
  const size_t head_size = model.bytes().size() - model.text().size();
  char* bytes = arena().Allocate(head_size + text.size());
  std::ranges::copy(text, std::copy_n(model.bytes().begin(), head_size, bytes));
  return Value::Of(rdf::Term::FromBytes({bytes, head_size + text.size()}));
}

}  // namespace owlpost::sparql
