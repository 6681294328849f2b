#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "common/sparql/parse/lexer.h"

namespace owlpost::sparql {

// The parser's view of the text: one token of look-ahead, and the first error.
//
// After an error every token is kEnd, so each production runs out by itself and none has to check.
class TokenStream {
 public:
  explicit TokenStream(std::string_view text);

  // A wrong text is reported before one that we only cannot run.
  absl::Status status() const { return error_.ok() ? unsupported_ : error_; }

 protected:
  bool ok() const { return error_.ok(); }
  Lexer LookAhead() const { return lexer_; }

  // Returns the token that was current.
  Token Advance() {
    const Token passed = token_;
    token_ = lexer_.Next();
    if (token_.kind == Token::kError) [[unlikely]] {
      Fail(token_.start, token_.text);
    }
    return passed;
  }

  // Keywords are given in upper case, and match in any case.
  static bool IsKeyword(const Token& token, std::string_view keyword);
  bool At(uint8_t kind) const { return token_.kind == kind; }
  bool At(std::string_view keyword) const {
    return At(Token::kWord) && token_.text.size() == keyword.size() && IsKeyword(token_, keyword);
  }

  template <typename KindOrKeyword>
  bool Accept(const KindOrKeyword& what) {
    if (!At(what)) return false;
    Advance();
    return true;
  }

  void Expect(char symbol);
  void Expect(std::string_view keyword);

  // Fails with "expected <what>, but found <the current token>".
  void Expected(std::string_view what);
  void Fail(const char* where, std::string_view cause);
  void Unsupported(const char* where, std::string_view cause);

  Token token_;

 private:
  std::string_view text_;
  Lexer lexer_;
  absl::Status error_;
  absl::Status unsupported_;
};

}  // namespace owlpost::sparql
