// The prologue, terms and variables.

#include "common/base/strings.h"
#include "common/rdf/lexical/iri.h"
#include "common/sparql/parse/grammar.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::sparql {

Grammar::Grammar(std::string_view text, std::string_view base, Query& query)
    : TokenStream(text),
      query_(query),
      plan_(&query.plan),
      base_(base),
      bytes_left_(kMaxQueryBytes + kMaxExpansion * text.size()) {
  query.constants.reserve(8);
}

Grammar::Nesting::Nesting(Grammar& grammar) : grammar_(grammar) {
  if (++grammar.nesting_ <= kMaxNesting) return;
  grammar.Fail(grammar.token_.start, Cat("brackets are nested more than ", kMaxNesting, " deep"));
}

void Grammar::Prologue() {
  while (true) {
    if (Accept("PREFIX")) {
      PrefixDecl();
    } else if (Accept("BASE")) {
      declared_base_ = IriRef();
      base_ = declared_base_;
      CountBytes(base_.size());
    } else if (At(Token::kLanguage) && (token_.text == "prefix" || token_.text == "base")) {
      Fail(token_.start, "this is Turtle's form; write it without the '@' and the final '.'");
    } else {
      return;
    }
  }
}

void Grammar::PrefixDecl() {
  if (!At(Token::kPrefixedName) || token_.text.find(':') + 1 != token_.text.size()) {
    return Expected("a prefix such as 'ex:'");
  }
  std::string_view prefix = Advance().text;
  prefix.remove_suffix(1);
  const std::string_view space = IriRef();
  CountBytes(space.size());
  if (const uint32_t* known = prefixes_.Find(prefix)) {
    query_.prefixes[*known].second = space;
    return;
  }
  if (query_.prefixes.empty()) query_.prefixes.reserve(4);
  prefixes_.Add(prefix, query_.prefixes.size());
  query_.prefixes.emplace_back(prefix, space);
}

std::string_view Grammar::IriRef() {
  if (!At(Token::kIri)) {
    Expected("an IRI in <>");
    return {};
  }
  const Token token = Advance();
  if (!token.escaped && rdf::HasScheme(token.text)) return token.text;
  std::string reference;
  AppendUnescaped(token.text, reference);
  if (rdf::HasScheme(reference)) {
    iri_ = std::move(reference);
  } else if (base_.empty()) {
    Fail(token.start, Cat("<", reference, "> is relative; write it in full, or declare a BASE"));
  } else {
    iri_ = rdf::ResolveIri(base_, reference);
  }
  return iri_;
}

std::string_view Grammar::IriText() {
  if (!At(Token::kPrefixedName)) return IriRef();
  const size_t colon = token_.text.find(':');
  const uint32_t* known = prefixes_.Find(token_.text.substr(0, colon));
  if (known == nullptr) {
    Fail(token_.start,
         Cat("unknown prefix '", token_.text.substr(0, colon), ":'; declare it with PREFIX"));
    return {};
  }
  const Token token = Advance();
  const std::string& space = query_.prefixes[*known].second;
  iri_.reserve(std::max<size_t>(space.size() + token.text.size(), 100));
  iri_ = space;
  if (token.escaped) {
    AppendUnescaped(token.text.substr(colon + 1), iri_);
  } else {
    iri_ += token.text.substr(colon + 1);
  }
  return iri_;
}

bool Grammar::AtLiteral() const {
  return At(Token::kString) || token_.is_number() || At("TRUE") || At("FALSE");
}

Operand Grammar::Literal() {
  if (At(Token::kString)) return RdfLiteral();
  if (Accept("TRUE")) return AddConstant(rdf::TermTag::kBoolean, "true");
  if (Accept("FALSE")) return AddConstant(rdf::TermTag::kBoolean, "false");
  const Token number = Advance();
  if (number.kind == Token::kInteger) return AddConstant(rdf::TermTag::kInteger, number.text);
  const bool is_decimal = number.kind == Token::kDecimal;
  return AddConstant(is_decimal ? rdf::TermTag::kDecimal : rdf::TermTag::kDouble, number.text);
}

Operand Grammar::RdfLiteral() {
  std::string text;
  AppendUnescaped(Advance().text, text);
  if (At(Token::kLanguage)) return AddConstant(rdf::OwnedTerm::LangString(text, Advance().text));
  if (Accept(Token::kCarets)) return AddConstant(rdf::OwnedTerm::Typed(text, IriText()));
  return AddConstant(rdf::TermTag::kString, text);
}

Variable Grammar::Var() {
  if (At(Token::kVariable)) return NamedVariable(Advance().text);
  Expected("a variable");
  return NewVariable();
}

Operand Grammar::VarOrIri() {
  if (AtIri()) return Iri();
  if (!At(Token::kVariable)) Expected("a variable or an IRI");
  return VarOrTerm("");
}

Operand Grammar::VarOrTerm(std::string_view role) {
  if (At(Token::kVariable)) {
    if (block_kind_ == Block::kInsertData || block_kind_ == Block::kDeleteData) {
      Fail(token_.start, "DATA cannot have variables; leave out DATA, and add a WHERE clause");
    }
    return Operand::Var(Var());
  }
  if (AtIri()) return Iri();
  if (AtLiteral()) return Literal();
  if (At(Token::kBlank)) return LabelledBlankNode();
  Expected(role);
  return {};
}

Operand Grammar::LabelledBlankNode() {
  NameTable<BlankNode>* labels = &pattern_blanks_;
  if (block_kind_ == Block::kTemplate) labels = &template_blanks_;
  if (block_kind_ == Block::kInsertData) labels = &data_blanks_;
  const std::string_view label = token_.text;
  const BlankNode* known = labels->Find(label);
  const BlankNode node = known != nullptr ? *known : BlankNode{NewBlankNode(), block_};
  if (known == nullptr) labels->Add(label, node);
  if (node.block != block_) {
    Fail(token_.start, Cat("_:", label, " is already used in another block; use a variable or ",
                           "another label"));
  }
  Advance();
  return node.operand;
}

Operand Grammar::NewBlankNode() {
  if (block_kind_ == Block::kPattern || block_kind_ == Block::kConstructWhere) {
    return Operand::Var(NewVariable());
  }
  if (block_kind_ == Block::kDeleteTemplate || block_kind_ == Block::kDeleteData) {
    Fail(token_.start, "DELETE cannot have blank nodes; match the node with a variable in WHERE");
  }
  return AddConstant(rdf::TermTag::kBlank, Cat("t", constant_blanks_++));
}

Variable Grammar::NamedVariable(std::string_view name) {
  if (const Variable* known = variables_->Find(name)) return *known;
  const Variable variable = NewVariable(name);
  variables_->Add(name, variable);
  return variable;
}

Variable Grammar::NewVariable(std::string_view name) {
  std::vector<std::string>& names = plan_->variable_names;
  if (names.empty()) names.reserve(6);
  if (names.size() == kMaxVariables) {
    Fail(token_.start, Cat("more than ", kMaxVariables, " variables and blank nodes"));
  }
  names.emplace_back(name);
  return names.size() - 1;
}

Operand Grammar::RdfConstant(std::string_view local_name) {
  iri_ = rdf::kRdfNamespace;
  iri_ += local_name;
  return AddConstant(rdf::TermTag::kIri, iri_);
}

Operand Grammar::AddConstant(rdf::TermTag tag, std::string_view text) {
  return AddConstant(rdf::OwnedTerm::Tagged(tag, text));
}

Operand Grammar::AddConstant(rdf::OwnedTerm term) {
  CountBytes(term.term().bytes().size());
  query_.constants.push_back(std::move(term));
  return Operand::Const(query_.constants.size() - 1);
}

void Grammar::CountBytes(size_t bytes) {
  bytes_left_ -= static_cast<int64_t>(bytes);
  if (bytes_left_ >= 0) return;
  Fail(token_.start, Cat("prefixes make the text over ", kMaxExpansion, " times as long"));
}

void Grammar::CountStep() {
  if (++steps_ <= kMaxJoinedPatterns) return;
  Fail(token_.start, Cat("more than ", kMaxJoinedPatterns,
                         " patterns are joined; list alternatives with VALUES or UNION"));
}

}  // namespace owlpost::sparql
