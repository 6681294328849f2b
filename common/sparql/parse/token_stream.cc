#include "common/sparql/parse/token_stream.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::sparql {

TokenStream::TokenStream(std::string_view text) : text_(text), lexer_({}) {
  error_ = rdf::SkipByteOrderMark(text_);
  if (ok()) lexer_ = Lexer(text_);
  Advance();
}

bool TokenStream::IsKeyword(const Token& token, std::string_view keyword) {
  return token.kind == Token::kWord &&
         std::ranges::equal(token.text, keyword, {}, [](char c) { return absl::ascii_toupper(c); });
}

void TokenStream::Expect(char symbol) {
  if (!Accept(symbol)) Expected(Cat("'", std::string_view(&symbol, 1), "'"));
}

void TokenStream::Expect(std::string_view keyword) {
  if (!Accept(keyword)) Expected(keyword);
}

void TokenStream::Expected(std::string_view what) {
  if (!ok()) return;
  std::string found = "the end of the text";
  if (!At(Token::kEnd)) found = Cat("'", rdf::Excerpt({token_.start, lexer_.position()}), "'");
  if (At('<')) found += "; an IRI ends with '>', and has no space, quote or brace in it";
  Fail(token_.start, Cat("expected ", what, ", but found ", found));
}

void TokenStream::Fail(const char* where, std::string_view cause) {
  if (ok()) error_ = rdf::ErrorAt(text_, where - text_.data(), cause);
  lexer_.Stop();
  token_ = lexer_.Next();
}

void TokenStream::Unsupported(const char* where, std::string_view cause) {
  if (!ok() || !unsupported_.ok()) return;
  unsupported_ =
      absl::UnimplementedError(rdf::ErrorAt(text_, where - text_.data(), cause).message());
}

}  // namespace owlpost::sparql
