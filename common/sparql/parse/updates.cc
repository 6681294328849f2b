// The operations of SPARQL Update.

#include "common/sparql/parse/build.h"
#include "common/sparql/parse/grammar.h"

namespace owlpost::sparql {

std::vector<UpdateOperation> Grammar::UpdateUnit() {
  std::vector<UpdateOperation> operations;
  do {
    Prologue();
    if (At(Token::kEnd)) break;
    UpdateOperation& operation = operations.emplace_back();
    plan_ = &operation.plan;
    outermost_variables_ = {};
    pattern_blanks_ = template_blanks_ = {};
    steps_ = groups_ = 0;
    block_ = ++blocks_;
    Update1(operation);
    Close(plan_->select.where);
  } while (Accept(';'));
  if (!At(Token::kEnd)) Expected("';' or the end of the update");
  return operations;
}

void Grammar::Update1(UpdateOperation& operation) {
  const auto accept = [&](std::string_view keyword, UpdateOperation::Kind kind) {
    if (!Accept(keyword)) return false;
    operation.kind = kind;
    operation.silent = Accept("SILENT");
    return true;
  };
  const char* start = token_.start;
  if (accept("LOAD", UpdateOperation::kLoad)) {
    if (!operation.silent) {
      Unsupported(start, "LOAD is not supported, as nothing is fetched; use `owlpost load FILE`");
    }
    Load(operation);
  } else if (accept("CLEAR", UpdateOperation::kClear) || accept("DROP", UpdateOperation::kClear)) {
    operation.target = GraphRefAll();
  } else if (accept("CREATE", UpdateOperation::kCreate)) {
    operation.target = GraphRef();
  } else if (accept("ADD", UpdateOperation::kAdd) || accept("COPY", UpdateOperation::kCopy) ||
             accept("MOVE", UpdateOperation::kMove)) {
    operation.source = GraphOrDefault();
    Expect("TO");
    operation.target = GraphOrDefault();
  } else {
    InsertOrDelete(operation);
  }
}

void Grammar::Load(UpdateOperation& operation) {
  Iri();
  if (Accept("INTO")) operation.target = GraphRef();
}

// InsertData, DeleteData, DeleteWhere and Modify.
void Grammar::InsertOrDelete(UpdateOperation& operation) {
  const bool has_with = Accept("WITH");
  if (has_with) operation.with = Iri();
  if (!At("DELETE") && !At("INSERT")) {
    return Expected(has_with ? "DELETE or INSERT" : "an operation such as INSERT, DELETE or DROP");
  }
  const bool deletes = Accept("DELETE");
  if (deletes) {
    if (!has_with && Accept("WHERE")) return DeleteWhere(operation);
    const bool is_data = !has_with && Accept("DATA");
    operation.deletes = Quads(is_data ? Block::kDeleteData : Block::kDeleteTemplate);
    if (is_data) return;
  }
  if (Accept("INSERT")) {
    const bool is_data = !has_with && !deletes && Accept("DATA");
    operation.inserts = Quads(is_data ? Block::kInsertData : Block::kTemplate);
    if (is_data) return;
  }
  DatasetClauses("USING");
  if (!Accept("WHERE")) Expected("WHERE (or DATA before the triples)");
  plan_->select.where = GroupGraphPattern();
}

void Grammar::DeleteWhere(UpdateOperation& operation) {
  operation.deletes = Quads(Block::kDeleteTemplate);
  const std::vector<QuadPattern>& quads = operation.deletes;
  for (size_t i = 0; i < quads.size() && ok();) {
    const Operand graph = quads[i].graph;
    Pattern pattern;
    for (; i < quads.size() && quads[i].graph == graph; ++i) AddTriple(quads[i].triple, pattern);
    if (graph.kind != Operand::kNone) {
      Wrap(Pattern::kGraph, pattern);
      pattern.graph = graph;
    }
    JoinWith(plan_->select.where, std::move(pattern));
  }
}

// With its braces, so also QuadPattern and QuadData.
std::vector<QuadPattern> Grammar::Quads(Block block) {
  std::vector<QuadPattern> quads;
  const auto add_triples = [&](Operand graph) {
    Pattern bgp;
    TriplesTemplate(block, bgp);
    for (const TriplePattern& triple : bgp.triples) quads.push_back({triple, graph});
  };
  block_kind_ = block;
  Expect('{');
  add_triples({});
  while (Accept("GRAPH")) {
    const Operand graph = VarOrIri();
    Expect('{');
    add_triples(graph);
    Expect('}');
    Accept('.');
    add_triples({});
  }
  Expect('}');
  block_kind_ = Block::kPattern;
  return quads;
}

GraphChoice Grammar::GraphRef() {
  Expect("GRAPH");
  return {GraphChoice::kOne, Iri().index};
}

GraphChoice Grammar::GraphRefAll() {
  if (Accept("DEFAULT")) return {GraphChoice::kDefault};
  if (Accept("NAMED")) return {GraphChoice::kNamed};
  if (Accept("ALL")) return {GraphChoice::kAll};
  if (!At("GRAPH")) Expected("GRAPH, DEFAULT, NAMED or ALL");
  return GraphRef();
}

GraphChoice Grammar::GraphOrDefault() {
  if (Accept("DEFAULT")) return {GraphChoice::kDefault};
  Accept("GRAPH");
  return {GraphChoice::kOne, Iri().index};
}

}  // namespace owlpost::sparql
