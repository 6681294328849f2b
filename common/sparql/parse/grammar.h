#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/algebra/update.h"
#include "common/sparql/parse/name_table.h"
#include "common/sparql/parse/token_stream.h"

namespace owlpost::sparql {

// The productions of https://www.w3.org/TR/sparql11-query/#grammar, under their own names. Each
// gives the algebra of what it reads. Private to this folder; see parser.h.
class Grammar : public TokenStream {
 public:
  // The constants and prefixes of the text go to `query`, which must outlive this.
  Grammar(std::string_view text, std::string_view base, Query& query);

  void QueryUnit(bool is_subscription);
  void FilterUnit();
  std::vector<UpdateOperation> UpdateUnit();

 private:
  // What a block of triples is for, which settles what it may hold.
  enum class Block : uint8_t {
    kPattern,
    kConstructWhere,
    kTemplate,  // Of CONSTRUCT or INSERT.
    kDeleteTemplate,
    kInsertData,
    kDeleteData,
  };

  struct BlankNode {
    Operand operand;
    uint32_t block = 0;  // The basic graph pattern that it belongs to.
  };

  // A group's elements and its filters, which OPTIONAL keeps apart.
  struct Group {
    Pattern pattern;
    std::vector<Expression> filters;
  };

  // Where the parts of a SELECT clause are, for the checks that must wait for the WHERE clause.
  struct SelectPlaces {
    const char* star = nullptr;
    absl::InlinedVector<const char*, 8> projection;
  };

  // Counts a level of nesting for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Grammar& grammar);
    ~Nesting() { --grammar_.nesting_; }

   private:
    Grammar& grammar_;
  };

  // terms.cc
  void Prologue();
  void PrefixDecl();
  bool AtIri() const { return At(Token::kIri) || At(Token::kPrefixedName); }
  bool AtLiteral() const;
  std::string_view IriRef();  // These two results last until the next call of either.
  std::string_view IriText();
  Operand Iri() { return AddConstant(rdf::TermTag::kIri, IriText()); }
  Operand Literal();
  Operand RdfLiteral();
  Variable Var();
  Operand VarOrIri();
  Operand VarOrTerm(std::string_view role);
  Operand LabelledBlankNode();
  Operand NewBlankNode();
  Variable NamedVariable(std::string_view name);
  Variable NewVariable(std::string_view name = {});
  Operand RdfConstant(std::string_view local_name);
  Operand AddConstant(rdf::TermTag tag, std::string_view text);
  Operand AddConstant(rdf::OwnedTerm term);
  void CountBytes(size_t bytes);
  void CountStep();

  // triples.cc. These add to `bgp`.
  bool AtTriples() const;
  bool AtVerb() const;
  void TriplesTemplate(Block block, Pattern& bgp);
  void TriplesSameSubject(Pattern& bgp);
  void PropertyListNotEmpty(Operand subject, Pattern& bgp);
  Operand GraphNode(std::string_view role, Pattern& bgp);
  Operand BlankNodePropertyList(Pattern& bgp);
  Operand Collection(Pattern& bgp);
  void AddTriple(const TriplePattern& triple, Pattern& bgp);
  void AddPath(Operand subject, const Path& path, Operand object, Pattern& bgp);
  Path PathAlternative();
  Path PathSequence();
  Path PathEltOrInverse();
  Path PathPrimary();
  Path PathNegatedPropertySet();
  Path PathLink();

  // patterns.cc
  Pattern GroupGraphPattern();
  Group GroupAndFilters();
  void GroupGraphPatternSub(Group& group);
  void GraphPatternNotTriples(Pattern& so_far);
  Pattern GroupOrUnionGraphPattern();
  Pattern GraphGraphPattern();
  void ServiceGraphPattern(const char* start);
  void OptionalGraphPattern(Pattern& so_far);
  void Bind(Pattern& so_far);
  Pattern DataBlock();
  Operand DataBlockValue();

  // expressions.cc
  Expression Constraint();
  Expression BrackettedExpression();
  Expression ConditionalOrExpression();
  Expression ConditionalAndExpression();
  Expression RelationalExpression();
  Expression AdditiveExpression();
  Expression MultiplicativeExpression();
  Expression UnaryExpression();
  Expression PrimaryExpression();
  Expression IriOrFunction();
  Expression BuiltInCall();
  Expression ExistsFunc(Expression::Kind kind);
  Expression AggregateCall(Aggregate::Kind kind);
  Expression Call(const Function& function, const char* start);
  void ExpressionList(std::vector<Expression>& expressions);
  Expression Arithmetic(Expression::Kind kind, Expression left, Expression right);

  // queries.cc
  void SelectQuery(Select& select, bool is_subquery);
  void ConstructQuery();
  void ConstructWhere();
  void DescribeQuery();
  Pattern SubSelect();
  void ShareProjectedVariables(NameTable<Variable>& inner);
  SelectPlaces SelectClause(Select& select);
  void DatasetClauses(std::string_view keyword);
  void WhereClause(Select& select);
  void SolutionModifier(Select& select);
  bool AtCondition() const;
  Assignment GroupCondition();
  OrderKey OrderCondition();
  void LimitOffsetClauses(Select& select);
  uint64_t Count();
  void ValuesClause(Select& select);
  std::vector<Variable> NamedVariablesOf(const Select& select) const;
  void CheckProjection(const Select& select, const SelectPlaces& places);
  void CheckGrouped(const Expression& expression, const VariableSet& known, const char* where);

  // updates.cc
  void Update1(UpdateOperation& operation);
  void Load(UpdateOperation& operation);
  void InsertOrDelete(UpdateOperation& operation);
  void DeleteWhere(UpdateOperation& operation);
  std::vector<QuadPattern> Quads(Block block);
  GraphChoice GraphRef();
  GraphChoice GraphRefAll();
  GraphChoice GraphOrDefault();

  Query& query_;
  Plan* plan_;  // The query's, or that of the current operation of an update.
  bool is_subscription_ = false;
  std::string_view base_;
  std::string declared_base_;
  std::string iri_;  // Scratch.

  NameTable<uint32_t> prefixes_;  // Into Query::prefixes.
  NameTable<Variable> outermost_variables_;
  NameTable<Variable>* variables_ = &outermost_variables_;
  NameTable<BlankNode> pattern_blanks_, template_blanks_, data_blanks_;
  Block block_kind_ = Block::kPattern;
  uint32_t block_ = 0;
  uint32_t blocks_ = 0;
  uint32_t constant_blanks_ = 0;
  Select* aggregating_ = nullptr;  // Takes the aggregates, where there may be any.

  // What counts against the limits of parser.h.
  size_t nesting_ = 0;
  size_t steps_ = 0;
  size_t groups_ = 0;
  size_t arithmetic_ = 0;
  int64_t bytes_left_;
};

}  // namespace owlpost::sparql
