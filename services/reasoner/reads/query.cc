#include "services/reasoner/reads/query.h"

#include <utility>

#include "common/rdf/graph/world.h"
#include "common/rpc/wire/encode.h"
#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/results.h"

namespace owlpost::reasoner {
namespace {

using SendAnswer = absl::FunctionRef<bool(const v1::QueryResponse&)>;

// Cuts an answer into messages. Each method returns false if the client has gone.
class AnswerWriter {
 public:
  AnswerWriter(v1::QueryResponse heading, const rdf::TermScope& terms, SendAnswer send)
      : part_(std::move(heading)), terms_(terms), send_(send) {
    number_.Reset(terms_, *part_.mutable_terms());
  }

  bool AddRow(const rdf::TermId* cells) {
    for (int n = 0; n < part_.variables_size(); ++n) part_.add_cells(number_(cells[n]));
    part_.set_rows(part_.rows() + 1);
    return !IsFull() || Send();
  }

  bool AddTriple(const rdf::Triple& triple) {
    number_.AppendTriple(triple, *part_.mutable_triples());
    return !IsFull() || Send();
  }

  bool Send() {
    const bool sent = send_(part_);
    part_.clear_rows();
    part_.clear_cells();
    part_.clear_triples();
    number_.Reset(terms_, *part_.mutable_terms());
    return sent;
  }

 private:
  bool IsFull() const {
    const size_t numbers = size_t{part_.rows()} + part_.cells_size() + part_.triples_size();
    return part_.terms().data().size() + 3 * numbers >= size_t{512} << 10;
  }

  v1::QueryResponse part_;
  const rdf::TermScope& terms_;
  const SendAnswer send_;
  wire::TermNumberer number_;
};

v1::QueryResponse HeadingOf(const sparql::Plan& plan, uint64_t revision) {
  v1::QueryResponse heading;
  heading.set_revision(revision);
  heading.set_form(plan.form == sparql::QueryForm::kAsk ? v1::QUERY_FORM_ASK
                                                        : v1::QUERY_FORM_CONSTRUCT);
  if (plan.form == sparql::QueryForm::kSelect) {
    heading.set_form(v1::QUERY_FORM_SELECT);
    for (std::string& name : sparql::ColumnNames(plan)) heading.add_variables(std::move(name));
  }
  return heading;
}

bool WriteAnswer(const sparql::Evaluation& evaluation, AnswerWriter& writer) {
  sparql::Evaluator evaluator;
  if (evaluation.plan->form == sparql::QueryForm::kSelect) {
    return evaluator.Stream(evaluation,
                            [&](const rdf::TermId* cells) { return writer.AddRow(cells); });
  }
  sparql::Answer answer;
  evaluator.Run(evaluation, answer);
  if (evaluation.budget->exhausted()) return false;
  if (evaluation.plan->form == sparql::QueryForm::kAsk) {
    return answer.empty() || writer.AddRow(nullptr);
  }
  return std::ranges::all_of(answer.graph,
                             [&](const rdf::Triple& triple) { return writer.AddTriple(triple); });
}

// No such closure is kept, so it costs a pass over the unnamed graph unless that is the only one.
rdf::Knowledge WithClosureOfUnnamedGraph(rdf::Knowledge knowledge, rdf::Dictionary& dictionary,
                                         Mode mode) {
  if (knowledge.stated.ForEachGraph([](rdf::TermId graph) { return graph == rdf::kNoTerm; })) {
    return knowledge;
  }
  rdf::Change unnamed;
  knowledge.stated.Find(rdf::kNoTerm, {}, [&](const rdf::Triple& triple) {
    unnamed.added.push_back({triple});
    return true;
  });
  Reasoner reasoner(dictionary, mode);
  reasoner.Apply(unnamed, knowledge.revision);
  knowledge.closure = reasoner.snapshot()->knowledge.closure;
  return knowledge;
}

}  // namespace

absl::Status AnswerQuery(const v1::QueryRequest& request, const rdf::Knowledge& knowledge,
                         rdf::Dictionary& dictionary, Mode mode, sparql::Allowance& allowance,
                         SendAnswer send) {
  ASSIGN_OR_RETURN(const sparql::Query query, sparql::ParseQuery(request.query(), request.base()));
  const rdf::Knowledge seen =
      request.no_union() ? WithClosureOfUnnamedGraph(knowledge, dictionary, mode) : knowledge;
  rdf::TermScope terms(dictionary);
  std::vector<rdf::TermId> constants;
  constants.reserve(query.constants.size());
  for (const rdf::Term constant : query.constants) constants.push_back(terms.Intern(constant));
  const rdf::EventGraph no_event;
  const rdf::World world(seen, no_event, terms);

  AnswerWriter writer(HeadingOf(query.plan, knowledge.revision), terms, send);
  const bool whole = WriteAnswer(
      {&query.plan, constants.data(), &world, &terms, absl::Now(), &allowance.budget()}, writer);
  RETURN_IF_ERROR(allowance.status());
  return whole && writer.Send() ? absl::OkStatus() : absl::CancelledError();
}

}  // namespace owlpost::reasoner
