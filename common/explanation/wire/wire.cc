#include "common/explanation/wire/wire.h"

namespace owlpost::explanation {
namespace {

using google::protobuf::RepeatedPtrField;
using Message = v1::Explanation;

void Put(const std::vector<rdf::OwnedTerm>& terms, RepeatedPtrField<std::string>* out) {
  for (const rdf::Term term : terms) out->Add(std::string(term.bytes()));
}

void Put(const std::vector<std::string>& texts, RepeatedPtrField<std::string>* out) {
  out->Add(texts.begin(), texts.end());
}

void Put(const std::vector<Binding>& bindings, RepeatedPtrField<Message::Binding>* out) {
  for (const auto& [variable, value] : bindings) {
    Message::Binding& binding = *out->Add();
    binding.set_variable(variable);
    binding.set_term(std::string(value.term().bytes()));
  }
}

void Put(const std::vector<Evidence>& evidence, RepeatedPtrField<Message::Evidence>* out) {
  for (const auto& [statement, news] : evidence) {
    Message::Evidence& one = *out->Add();
    one.set_statement(statement);
    one.set_news(news);
  }
}

class Decoder {
 public:
  absl::StatusOr<Explanation> Run(const Message& message) && {
    Explanation out = {.subscription = message.subscription(),
                       .event = message.event(),
                       .knowledge_revision = message.knowledge_revision(),
                       .fires = message.fires(),
                       .form = Enum<notification::Form>(message.form(), 1, 3),
                       .cut = Enum<notification::Cut>(message.cut(), 0, 2),
                       .result_size = message.result_size(),
                       .variables = {message.variables().begin(), message.variables().end()},
                       .notes = {message.notes().begin(), message.notes().end()}};
    for (const Message::Prefix& prefix : message.prefixes())
      out.prefixes.emplace_back(prefix.name(), prefix.iri());
    out.statements = All<Statement>(message.statements());
    const size_t width = out.form == notification::Form::kConstruct ? 3 : out.variables.size();
    for (const Message::Row& row : message.rows()) {
      for (const std::string& cell : row.terms())
        sound_ &= !cell.empty() || out.form != notification::Form::kConstruct;
      std::vector<rdf::OwnedTerm>& cells = out.rows.emplace_back();
      for (const std::string& cell : row.terms())
        cells.push_back(cell.empty() ? rdf::OwnedTerm() : Read(cell));
      sound_ &= cells.size() == width;
    }
    out.solutions = All<Solution>(message.solutions());
    out.partial_match = All<Binding>(message.partial_match());
    out.steps = All<Step>(message.steps());
    for (const Message::Cause& cause : message.causes())
      out.causes.push_back({cause.kind(), cause.message()});
    if (!sound_) return absl::InternalError("the server's explanation is malformed");
    return out;
  }

 private:
  template <typename T, typename Messages>
  std::vector<T> All(const Messages& messages) {
    std::vector<T> all;
    all.reserve(messages.size());
    for (const auto& message : messages) all.push_back(Read(message));
    return all;
  }

  template <typename T>
  T Enum(int value, int least, int most) {
    sound_ &= value >= least && value <= most;
    return static_cast<T>(value);
  }

  rdf::OwnedTerm Read(const std::string& bytes) {
    sound_ &= rdf::Term::IsWellFormed(bytes);
    return rdf::OwnedTerm(rdf::Term::FromBytes(bytes));
  }

  StatementId Read(uint32_t position) {
    sound_ &= position < statements_;
    return position;
  }

  Binding Read(const Message::Binding& binding) {
    return {binding.variable(), Read(binding.term())};
  }
  Evidence Read(const Message::Evidence& evidence) {
    return {Read(evidence.statement()), evidence.news()};
  }

  Solution Read(const Message::Solution& solution) {
    return {solution.has_row() ? std::optional(solution.row()) : std::nullopt,
            All<Binding>(solution.bindings()), All<Evidence>(solution.evidence())};
  }

  Step Read(const Message::Step& step) {
    constexpr uint32_t kDeepest = 1024;
    sound_ &= step.depth() <= kDeepest;
    return {step.text(),
            step.depth(),
            Enum<Step::State>(step.state(), 1, 3),
            All<Evidence>(step.evidence()),
            {step.values().begin(), step.values().end()}};
  }

  Statement Read(const Message::Statement& message) {
    Statement statement = {message.text(),
                           All<rdf::OwnedTerm>(message.triple()),
                           Enum<Statement::Origin>(message.origin(), 1, 4),
                           All<rdf::OwnedTerm>(message.graphs()),
                           message.rule(),
                           All<StatementId>(message.premises())};
    ++statements_;
    return statement;
  }

  bool sound_ = true;
  uint32_t statements_ = 0;  // Read so far.
};

}  // namespace

v1::Explanation ToProto(const Explanation& explanation) {
  Message out;
  out.set_subscription(explanation.subscription);
  out.set_event(explanation.event);
  out.set_knowledge_revision(explanation.knowledge_revision);
  for (const auto& [name, iri] : explanation.prefixes) {
    Message::Prefix& prefix = *out.add_prefixes();
    prefix.set_name(name);
    prefix.set_iri(iri);
  }
  out.set_fires(explanation.fires);
  out.set_form(static_cast<v1::QueryForm>(explanation.form));
  out.set_cut(static_cast<v1::Cut>(explanation.cut));
  out.set_result_size(explanation.result_size);
  Put(explanation.variables, out.mutable_variables());
  for (const auto& row : explanation.rows) Put(row, out.add_rows()->mutable_terms());
  for (const Solution& solution : explanation.solutions) {
    Message::Solution& message = *out.add_solutions();
    if (solution.row) message.set_row(*solution.row);
    Put(solution.bindings, message.mutable_bindings());
    Put(solution.evidence, message.mutable_evidence());
  }
  Put(explanation.partial_match, out.mutable_partial_match());
  for (const Step& step : explanation.steps) {
    Message::Step& message = *out.add_steps();
    message.set_text(step.text);
    message.set_depth(step.depth);
    message.set_state(static_cast<Message::State>(step.state));
    Put(step.evidence, message.mutable_evidence());
    Put(step.values, message.mutable_values());
  }
  for (const Cause& cause : explanation.causes) {
    Message::Cause& message = *out.add_causes();
    message.set_kind(cause.kind);
    message.set_message(cause.message);
  }
  for (const Statement& statement : explanation.statements) {
    Message::Statement& message = *out.add_statements();
    message.set_text(statement.text);
    Put(statement.triple, message.mutable_triple());
    message.set_origin(static_cast<Message::Origin>(statement.origin));
    Put(statement.graphs, message.mutable_graphs());
    message.set_rule(statement.rule);
    message.mutable_premises()->Add(statement.premises.begin(), statement.premises.end());
  }
  Put(explanation.notes, out.mutable_notes());
  return out;
}

absl::StatusOr<Explanation> FromProto(const v1::Explanation& message) {
  return Decoder().Run(message);
}

}  // namespace owlpost::explanation
