#include <algorithm>
#include <set>

#include "absl/strings/str_split.h"
#include "common/base/strings.h"
#include "common/explanation/print.h"
#include "common/sparql/results/readable.h"

namespace owlpost::explanation {
namespace {

using notification::Cut;
using notification::Form;

std::string Counted(uint64_t count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

class TextWriter {
 public:
  explicit TextWriter(const Explanation& explanation)
      : explanation_(explanation), proved_(explanation.statements.size()) {}

  std::string Run() && {
    Verdict();
    Result();
    for (const Solution& solution : explanation_.solutions) Write(solution);
    Steps();
    if (!explanation_.causes.empty()) Heading("Likely causes:");
    for (const Cause& cause : explanation_.causes) Line(Cat("  - ", cause.message));
    if (!rules_.empty()) Heading("Rules:");
    for (const std::string_view rule : rules_) {
      constexpr size_t kWidth = 14;
      const std::string gap(kWidth - std::min(rule.size(), kWidth - 1), ' ');
      Line(Cat("  ", rule, gap, MeaningOfRule(rule)));
    }
    if (!explanation_.notes.empty()) Heading("Notes:");
    for (const std::string& note : explanation_.notes) Line(Cat("  - ", note));
    return std::move(out_);
  }

 private:
  void Verdict() {
    std::string line =
        Cat(explanation_.subscription, explanation_.fires ? " fires on " : " does not fire on ",
            explanation_.event);
    if (explanation_.fires && explanation_.form != Form::kAsk) {
      const bool rows = explanation_.form == Form::kSelect;
      Append(line, ", with ", Counted(explanation_.result_size, rows ? "row" : "triple"));
    }
    if (explanation_.cut != Cut::kNo) {
      Append(line, ", cut at the limit on ",
             explanation_.cut == Cut::kAtRowLimit ? "rows" : "work");
    }
    Line(line + ".");
  }

  void Result() {
    if (explanation_.rows.empty()) return;
    sparql::ResultRows rows = {.names = explanation_.variables, .count = explanation_.rows.size()};
    if (explanation_.form == Form::kConstruct) rows.names = {"subject", "predicate", "object"};
    if (rows.names.empty()) return;
    for (const auto& row : explanation_.rows)
      rows.cells.insert(rows.cells.end(), row.begin(), row.end());
    std::string table;
    sparql::AppendReadableTable(rows, explanation_.prefixes, table);
    table.pop_back();
    out_ += '\n';
    for (const absl::string_view line : absl::StrSplit(table, '\n')) Append(out_, "  ", line, "\n");
    if (rows.count < explanation_.result_size) {
      Line(Cat("  and ", explanation_.result_size - rows.count, " more"));
    }
  }

  void Write(const Solution& solution) {
    Heading(Cat(solution.row ? Cat("Behind row ", *solution.row + 1) : "A solution",
                Show(solution.bindings), ":"));
    for (const auto& [statement, news] : solution.evidence) Tree(statement, news, "  ", "  ", 0);
    while (!put_off_.empty()) {
      const StatementId statement = put_off_.back();
      put_off_.pop_back();
      if (proved_[statement]) continue;
      out_ += '\n';
      Tree(statement, false, "  ", "  ", 0);
    }
  }

  void Tree(StatementId id, bool news, const std::string& lead, const std::string& indent,
            int depth) {
    constexpr int kDeepest = 16;
    const Statement& statement = explanation_.statements[id];
    const std::string line = Cat(lead, Show({id, news}));
    if (!statement.rule.empty()) rules_.insert(statement.rule);
    if (statement.premises.empty()) return Line(line);
    if (proved_[id]) return Line(line + " proved above");
    if (depth == kDeepest) {
      put_off_.push_back(id);
      return Line(line + " proved below");
    }
    proved_[id] = true;
    Line(line);
    for (const StatementId& premise : statement.premises) {
      const bool last = &premise == &statement.premises.back();
      Tree(premise, false, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "),
           depth + 1);
    }
  }

  void Steps() {
    static constexpr const char* kMarks[] = {"", "ok    ", "FAILS ", "-     "};
    if (explanation_.steps.empty()) return;
    const bool any = std::ranges::count(explanation_.steps, Step::State::kHolds, &Step::state) > 0;
    Heading(any ? Cat("The furthest match", Show(explanation_.partial_match), ":")
                : "No part of it matches:");
    for (const Step& step : explanation_.steps) {
      const std::string indent(2 + 4 * size_t{step.depth}, ' ');
      Line(Cat(indent, kMarks[static_cast<int>(step.state)], step.text));
      const std::string lead =
          Cat(indent, step.state == Step::State::kFails ? "        seen: " : "        by ");
      for (const std::string& value : step.values) Line(lead + value);
      for (const Evidence& evidence : step.evidence) Line(lead + Show(evidence));
    }
  }

  std::string Show(const std::vector<Binding>& bindings) const {
    std::string text;
    for (const auto& [variable, value] : bindings) {
      Append(text, text.empty() ? ", where ?" : ", ?", variable, " = ");
      sparql::AppendReadableTerm(value, explanation_.prefixes, text);
    }
    return text;
  }

  std::string Show(const Evidence& evidence) const {
    static constexpr const char* kOrigins[] = {"", "event", "stored", "axiom", "inferred by "};
    const Statement& statement = explanation_.statements[evidence.statement];
    std::string text =
        Cat(statement.text, "   [", kOrigins[static_cast<int>(statement.origin)], statement.rule);
    for (const rdf::OwnedTerm& graph : statement.graphs) {
      text += &graph == statement.graphs.data() ? " in " : ", ";
      sparql::AppendReadableTerm(graph, explanation_.prefixes, text);
    }
    return text + (evidence.news ? ", news]" : "]");
  }

  void Heading(std::string_view text) {
    out_ += '\n';
    Line(text);
  }

  void Line(std::string_view text) {
    sparql::AppendPrintable(text, out_);
    out_ += '\n';
  }

  const Explanation& explanation_;
  std::string out_;
  std::vector<bool> proved_;
  std::vector<StatementId> put_off_;  // Too deep to indent.
  std::set<std::string_view> rules_;
};

}  // namespace

std::string ToText(const Explanation& explanation) { return TextWriter(explanation).Run(); }

}  // namespace owlpost::explanation
