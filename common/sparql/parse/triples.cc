// Blocks of triples, and property paths.

#include "common/sparql/parse/grammar.h"

namespace owlpost::sparql {
namespace {

Path PathOf(Path::Kind kind, Path first) {
  Path path = {.kind = kind};
  path.parts.push_back(std::move(first));
  return path;
}

size_t CountLinks(const Path& path) {
  size_t links = path.parts.empty() ? 1 : 0;
  for (const Path& part : path.parts) links += CountLinks(part);
  return links;
}

}  // namespace

bool Grammar::AtTriples() const {
  return At(Token::kVariable) || AtIri() || At(Token::kBlank) || At('[') || At('(') || AtLiteral();
}

bool Grammar::AtVerb() const {
  if (At(Token::kVariable) || AtIri() || (At(Token::kWord) && token_.text == "a")) return true;
  return block_kind_ == Block::kPattern && (At('^') || At('!') || At('('));
}

// Also TriplesBlock and ConstructTriples.
void Grammar::TriplesTemplate(Block block, Pattern& bgp) {
  const Block outer = std::exchange(block_kind_, block);
  while (AtTriples()) {
    TriplesSameSubject(bgp);
    if (!Accept('.') && AtTriples()) Expected("'.', ';' or ',' between triples");
  }
  block_kind_ = outer;
}

void Grammar::TriplesSameSubject(Pattern& bgp) {
  const size_t before = bgp.triples.size() + bgp.paths.size();
  if (block_kind_ == Block::kInsertData && AtLiteral()) {
    Fail(token_.start, "a literal cannot be a subject");
  }
  const Operand subject = GraphNode("a subject", bgp);
  const bool stands_alone = bgp.triples.size() + bgp.paths.size() > before;
  if (!stands_alone || AtVerb()) PropertyListNotEmpty(subject, bgp);
}

void Grammar::PropertyListNotEmpty(Operand subject, Pattern& bgp) {
  do {
    const bool is_variable = At(Token::kVariable);
    const Operand variable = is_variable ? VarOrTerm("") : Operand();
    Path path;
    if (!is_variable) path = block_kind_ == Block::kPattern ? PathAlternative() : PathLink();
    do {
      const Operand object = GraphNode("an object", bgp);
      if (is_variable) {
        AddTriple({subject, variable, object}, bgp);
      } else {
        AddPath(subject, path, object, bgp);
      }
    } while (Accept(','));
    if (!At(';')) return;
    while (At(';')) Advance();
  } while (AtVerb());
}

Operand Grammar::GraphNode(std::string_view role, Pattern& bgp) {
  if (At('[')) return BlankNodePropertyList(bgp);
  return At('(') ? Collection(bgp) : VarOrTerm(role);
}

Operand Grammar::BlankNodePropertyList(Pattern& bgp) {
  const Nesting nesting(*this);
  const Operand node = NewBlankNode();
  Expect('[');
  if (!At(']')) PropertyListNotEmpty(node, bgp);
  Expect(']');
  return node;
}

Operand Grammar::Collection(Pattern& bgp) {
  const Nesting nesting(*this);
  Expect('(');
  if (Accept(')')) return RdfConstant("nil");
  const Operand first = RdfConstant("first"), rest = RdfConstant("rest"), head = NewBlankNode();
  for (Operand cell = head; ok();) {
    AddTriple({cell, first, GraphNode("a member of the list, or ')'", bgp)}, bgp);
    const bool is_last = Accept(')');
    const Operand next = is_last ? RdfConstant("nil") : NewBlankNode();
    AddTriple({cell, rest, next}, bgp);
    if (is_last) break;
    cell = next;
  }
  return head;
}

void Grammar::AddTriple(const TriplePattern& triple, Pattern& bgp) {
  if (block_kind_ == Block::kPattern || block_kind_ == Block::kConstructWhere) CountStep();
  if (bgp.triples.empty()) bgp.triples.reserve(6);
  bgp.triples.push_back(triple);
}

// https://www.w3.org/TR/sparql11-query/#sparqlTranslatePathPatterns
void Grammar::AddPath(Operand subject, const Path& path, Operand object, Pattern& bgp) {
  if (path.kind == Path::kLink) {
    AddTriple({subject, Operand::Const(path.predicate), object}, bgp);
  } else if (path.kind == Path::kInverse) {
    const Operand from = object, to = subject;
    AddPath(from, path.parts[0], to, bgp);
  } else if (path.kind == Path::kSequence) {
    for (size_t i = 0; i < path.parts.size() && ok(); ++i) {
      const Operand next = i + 1 == path.parts.size() ? object : NewBlankNode();
      AddPath(std::exchange(subject, next), path.parts[i], next, bgp);
    }
  } else {
    steps_ += CountLinks(path) - 1;
    CountStep();
    bgp.paths.push_back({subject, path, object});
  }
}

Path Grammar::PathAlternative() {
  Path path = PathSequence();
  if (At('|')) path = PathOf(Path::kAlternative, std::move(path));
  while (Accept('|')) path.parts.push_back(PathSequence());
  return path;
}

Path Grammar::PathSequence() {
  Path path = PathEltOrInverse();
  if (At('/')) path = PathOf(Path::kSequence, std::move(path));
  while (Accept('/')) path.parts.push_back(PathEltOrInverse());
  return path;
}

Path Grammar::PathEltOrInverse() {
  const bool inverse = Accept('^');
  Path path = PathPrimary();
  if (Accept('?')) {
    path = PathOf(Path::kZeroOrOne, std::move(path));
  } else if (Accept('*')) {
    path = PathOf(Path::kZeroOrMore, std::move(path));
  } else if (Accept('+')) {
    path = PathOf(Path::kOneOrMore, std::move(path));
  }
  if (inverse) path = PathOf(Path::kInverse, std::move(path));
  return path;
}

Path Grammar::PathPrimary() {
  if (Accept('!')) return PathNegatedPropertySet();
  if (!At('(')) return PathLink();
  const Nesting nesting(*this);
  Expect('(');
  Path path = PathAlternative();
  Expect(')');
  return path;
}

Path Grammar::PathNegatedPropertySet() {
  Path forward = {.kind = Path::kNegatedSet}, backward = forward;
  const bool is_list = Accept('(');
  if (!is_list || !At(')')) {
    do {
      Path& set = Accept('^') ? backward : forward;
      set.parts.push_back(PathLink());
    } while (is_list && Accept('|'));
  }
  if (is_list) Expect(')');
  if (backward.parts.empty()) return forward;
  Path inverse = PathOf(Path::kInverse, std::move(backward));
  if (forward.parts.empty()) return inverse;
  Path either = PathOf(Path::kAlternative, std::move(forward));
  either.parts.push_back(std::move(inverse));
  return either;
}

Path Grammar::PathLink() {
  if (AtIri()) return {.predicate = Iri().index};
  if (At(Token::kWord) && token_.text == "a") {
    Advance();
  } else {
    Expected("a predicate");
  }
  return {.predicate = RdfConstant("type").index};
}

}  // namespace owlpost::sparql
