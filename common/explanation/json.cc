#include "common/sparql/results/json.h"

#include "common/base/strings.h"
#include "common/explanation/print.h"

namespace owlpost::explanation {
namespace {

class JsonWriter {
 public:
  std::string Run(const Explanation& explanation) && {
    static constexpr const char* kForms[] = {"", "select", "ask", "construct"};
    static constexpr const char* kCuts[] = {"", "rows", "work"};
    out_ = "{";
    Field("subscription", explanation.subscription);
    Field("event", explanation.event);
    Bare("knowledge_revision", Cat(explanation.knowledge_revision));
    Bare("fires", explanation.fires ? "true" : "false");
    Field("form", kForms[static_cast<int>(explanation.form)]);
    if (explanation.cut != notification::Cut::kNo) {
      Field("cut", kCuts[static_cast<int>(explanation.cut)]);
    }
    Bare("result_size", Cat(explanation.result_size));
    Result(explanation);
    Field("solutions", explanation.solutions);
    Field("partial_match", explanation.partial_match);
    Field("steps", explanation.steps);
    Field("causes", explanation.causes);
    Field("statements", explanation.statements);
    Field("notes", explanation.notes);
    Bare("prefixes", "{");
    for (const auto& [prefix, space] : explanation.prefixes) Field(prefix, space);
    return std::move(out_) + "}}\n";
  }

 private:
  void Result(const Explanation& explanation) {
    if (explanation.form == notification::Form::kConstruct) {
      return Field("triples", explanation.rows);
    }
    Field("variables", explanation.variables);
    Bare("bindings", "[");
    for (const std::vector<rdf::OwnedTerm>& row : explanation.rows) {
      Separate();
      sparql::AppendJsonRow(explanation.variables, std::vector<rdf::Term>(row.begin(), row.end()),
                            out_);
    }
    out_ += ']';
  }

  void Separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ", ";
  }

  void Bare(std::string_view name, std::string_view json) {
    Separate();
    Write(name);
    Append(out_, ": ", json);
  }

  template <typename T>
  void Field(std::string_view name, const T& value) {
    Bare(name, "");
    Write(value);
  }

  template <typename T>
  void Write(const std::vector<T>& values) {
    out_ += '[';
    for (const T& value : values) {
      Separate();
      Write(value);
    }
    out_ += ']';
  }

  void Write(std::string_view text) { sparql::AppendJsonString(text, out_); }
  void Write(uint32_t number) { Append(out_, number); }
  void Write(const rdf::OwnedTerm& term) { sparql::AppendJsonTerm(term, out_); }

  void Write(const std::vector<Binding>& bindings) {
    out_ += '{';
    for (const auto& [variable, value] : bindings) Field(variable, value);
    out_ += '}';
  }

  void Write(const Evidence& evidence) {
    out_ += '{';
    Field("statement", evidence.statement);
    Bare("news", evidence.news ? "true" : "false");
    out_ += '}';
  }

  void Write(const Solution& solution) {
    out_ += '{';
    if (solution.row) Field("row", *solution.row);
    Field("bindings", solution.bindings);
    Field("evidence", solution.evidence);
    out_ += '}';
  }

  void Write(const Step& step) {
    static constexpr const char* kStates[] = {"", "holds", "fails", "not_reached"};
    out_ += '{';
    Field("text", step.text);
    Field("depth", step.depth);
    Field("state", kStates[static_cast<int>(step.state)]);
    Field("evidence", step.evidence);
    Field("values", step.values);
    out_ += '}';
  }

  void Write(const Cause& cause) {
    out_ += '{';
    Field("kind", cause.kind);
    Field("message", cause.message);
    out_ += '}';
  }

  void Write(const Statement& statement) {
    static constexpr const char* kOrigins[] = {"", "event", "stored", "axiom", "inferred"};
    out_ += '{';
    Field("text", statement.text);
    if (!statement.triple.empty()) Field("triple", statement.triple);
    Field("origin", kOrigins[static_cast<int>(statement.origin)]);
    if (!statement.graphs.empty()) Field("graphs", statement.graphs);
    if (statement.origin == Statement::Origin::kInferred) {
      Field("rule", statement.rule);
      Field("premises", statement.premises);
    }
    out_ += '}';
  }

  std::string out_;
};

}  // namespace

std::string ToJson(const Explanation& explanation) { return JsonWriter().Run(explanation); }

}  // namespace owlpost::explanation
