#include "services/explainer/core/miss.h"

#include <algorithm>

#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"
#include "common/sparql/advice/advice.h"
#include "common/sparql/algebra/scope.h"
#include "common/sparql/parse/build.h"
#include "services/explainer/core/arc_causes.h"
#include "services/explainer/core/filter_causes.h"
#include "services/explainer/core/modifier_causes.h"
#include "services/explainer/core/resemblance.h"
#include "services/explainer/core/witnesses.h"

namespace owlpost::explainer {
namespace {

using explanation::Step;
using rdf::kNoTerm;
using sparql::Expression;
using sparql::Pattern;
using Part = Outline::Part;
using State = Step::State;

constexpr size_t kMostGroupedSolutions = 100'000;

// The pattern of a NOT EXISTS or an !EXISTS.
const Pattern* Forbidden(const Expression& filter) {
  if (filter.kind == Expression::kNotExists) return filter.pattern.data();
  const bool negated =
      filter.kind == Expression::kNot && filter.arguments[0].kind == Expression::kExists;
  return negated ? filter.arguments[0].pattern.data() : nullptr;
}

// What a MINUS or an OPTIONAL has between its braces.
Pattern SecondOperand(const Pattern& pattern) {
  Pattern group = pattern.children[1];
  if (pattern.expressions.empty()) return group;
  sparql::Wrap(Pattern::kFilter, group);
  group.expressions = pattern.expressions;
  sparql::Close(group);
  return group;
}

// Writes the steps of one group pattern, and looks into those that fail.
class GroupReport {
 public:
  GroupReport(Inquiry& inquiry, const Outline& outline, const Furthest& furthest, uint32_t depth)
      : inquiry_(inquiry),
        printer_(inquiry.printer),
        steps_(inquiry.out.steps),
        outline_(outline),
        furthest_(furthest),
        row_(furthest.rows[0]),
        depth_(depth) {}

  void Write() {
    for (size_t n = 0; n < outline_.parts().size(); ++n) {
      const Part& part = outline_.parts()[n];
      const size_t step = steps_.size();
      steps_.push_back({.text = TextOf(part), .depth = depth_, .state = furthest_.states[n]});
      if (furthest_.Holds(n)) {
        const std::vector<Sighting> used = Support(part);
        steps_[step].evidence = inquiry_.Cite(used);
        std::ranges::copy(used, std::back_inserter(used_));
        // With no news elsewhere, an OPTIONAL that was not taken is what could have brought some.
        if (part.kind == Part::kOptional && used.empty() && depth_ == 0 &&
            !furthest_.start.needs_news) {
          Descend(SecondOperand(*part.pattern), part, {.row = row_, .within = true}, 1);
        }
      } else if (furthest_.states[n] == State::kFails) {
        Diagnose(n, step);
      }
    }
  }

  // For a group whose parts all hold.
  void BlameLackOfNews() {
    const auto known = std::ranges::find(used_, rdf::kUsesKnownType, &Sighting::use);
    for (const Part& part : outline_.parts()) {
      if (part.triple != nullptr) DiagnoseAgainstEvent(inquiry_, *part.triple);
    }
    inquiry_.AddCause(
        "no-news",
        known == used_.end()
            ? "every pattern holds, but uses nothing that the event says or implies, and stored "
              "facts alone never fire a subscription"
            : Cat("every pattern holds, but uses no news: the event gives only ",
                  inquiry_.prover.Sentence(known->triple),
                  ", a type that was known, and the rest is stored"));
  }

 private:
  std::string TextOf(const Part& part) const {
    const Pattern& pattern = *part.pattern;
    std::string text;
    switch (part.kind) {
      case Part::kTriple:
      case Part::kPath:
        text = part.triple != nullptr ? printer_.Print(*part.triple) : printer_.Print(*part.path);
        break;
      case Part::kFilter:
        text = Cat("FILTER(", printer_.Print(*part.filter), ")");
        break;
      case Part::kBind:
        text = Cat("BIND(", printer_.Print(pattern.expressions[0]), " AS ",
                   printer_.Print(sparql::Operand::Var(pattern.variables[0])), ")");
        break;
      case Part::kOptional:
      case Part::kMinus:
        text = Cat(part.kind == Part::kMinus ? "MINUS " : "OPTIONAL ",
                   printer_.Print(SecondOperand(pattern)));
        break;
      default:
        text = printer_.Print(pattern);
        if (part.kind != Part::kSubquery) text = text.substr(2, text.size() - 4);  // Its braces.
    }
    if (part.stands_alone() && part.graph.kind != sparql::Operand::kNone) {
      text = Cat("GRAPH ", printer_.Print(part.graph), " { ", text, " }");
    }
    return part.is_arc() && text.size() < 1000 ? text : rdf::Excerpt(text);
  }

  std::vector<Sighting> Support(const Part& part) {
    Witnesses witnesses(inquiry_);
    if (part.triple != nullptr) witnesses.Add(*part.triple, part.graph, row_);
    if (part.path != nullptr) witnesses.Add(*part.path, part.graph, row_);
    if (part.filter != nullptr) witnesses.Add(*part.filter, part.graph, row_);
    if (part.kind == Part::kOptional) witnesses.AddOption(*part.pattern, part.graph, row_);
    if (part.kind == Part::kUnion || part.kind == Part::kSubquery)
      witnesses.Add(*part.pattern, part.graph, row_);
    return witnesses.found();
  }

  // `steps_` may grow meanwhile, so `step` is a place in it.
  void Diagnose(size_t n, size_t step) {
    const Part& part = outline_.parts()[n];
    switch (part.kind) {
      case Part::kTriple:
      case Part::kPath:
        steps_[step].evidence = inquiry_.Cite(DiagnoseArc(inquiry_, outline_, furthest_, n));
        return;
      case Part::kFilter:
        return DiagnoseFilter(part, step);
      case Part::kMinus:
        return DiagnoseNegation("MINUS", part.pattern->children[1], part, row_, step);
      case Part::kUnion:
        return DiagnoseUnion(part);
      case Part::kSubquery:
        return DiagnoseSubquery(part, step);
      case Part::kValues:
        CompareWithValues(*part.pattern);
        [[fallthrough]];
      default:
        ListValues(part.binds, step);
    }
  }

  void ListValues(const sparql::VariableSet& variables, size_t step) {
    variables.ForEach([&](sparql::Variable variable) {
      if (row_[variable] == kNoTerm) return;
      steps_[step].values.push_back(Cat(printer_.Print(sparql::Operand::Var(variable)), " = ",
                                        inquiry_.Name(row_[variable])));
    });
  }

  void CompareWithValues(const Pattern& values) {
    for (size_t cell = 0; cell < values.cells.size() && inquiry_.prober.Spend(8); ++cell) {
      const sparql::Variable variable = values.variables[cell % values.variables.size()];
      const rdf::TermId listed = inquiry_.prober.TermOf(values.cells[cell], row_),
                        found = row_[variable];
      if (listed == kNoTerm || found == kNoTerm) continue;
      if (const auto near = FindResemblance(inquiry_.terms[listed], inquiry_.terms[found])) {
        inquiry_.AddCause(near->kind, Cat("VALUES has ", inquiry_.Name(listed), ", but ",
                                          printer_.Print(sparql::Operand::Var(variable)), " is ",
                                          inquiry_.Name(found), ": ", near->difference));
      }
    }
  }

  void DiagnoseFilter(const Part& part, size_t step) {
    sparql::VariableSet visible = part.pattern->children[0].scope.possible;
    if (part.graph.is_variable() && sparql::HasExists(*part.filter)) visible.Add(part.graph.index);
    std::vector<Row> rows;
    for (const Row& row : furthest_.rows) {
      rows.push_back(Only(visible, row));
      if (furthest_.start.within) rows.back() = Merged(rows.back(), furthest_.start.row);
    }
    if (const Pattern* forbidden = Forbidden(*part.filter)) {
      return DiagnoseNegation("NOT EXISTS", *forbidden, part, rows[0], step);
    }
    if (part.filter->kind == Expression::kExists) {
      Descend(part.filter->pattern[0], part, {.row = rows[0], .within = true}, depth_ + 1);
      return;
    }
    FilterDoctor doctor(inquiry_, printer_, part.graph);
    // A BIND whose expression is an error leaves its variable unbound, and the filter takes the
    // blame.
    for (const Part& input : outline_.parts()) {
      if (input.kind != Part::kBind) continue;
      const sparql::Variable variable = input.pattern->variables[0];
      if (part.reads.Has(variable) && row_[variable] == kNoTerm)
        doctor.Diagnose(input.pattern->expressions[0], rows);
    }
    (VariablesOf(*part.filter) - visible).ForEach([&](sparql::Variable variable) {
      if (row_[variable] == kNoTerm || rows[0][variable] != kNoTerm) return;
      inquiry_.AddCause(
          "unbound",
          Cat(printer_.Print(sparql::Operand::Var(variable)),
              " is bound outside the braces that hold the FILTER, which sees only its own group"));
    });
    steps_[step].values = doctor.Diagnose(*part.filter, rows);
  }

  void DiagnoseNegation(const char* keyword, const Pattern& forbidden, const Part& part,
                        const Row& row, size_t step) {
    Witnesses witnesses(inquiry_);
    witnesses.AddExample(forbidden, part.graph, row);
    steps_[step].evidence = inquiry_.Cite(witnesses.found());
    const auto surprise = std::ranges::find_if(witnesses.found(), [&](const Sighting& sighting) {
      return !inquiry_.published.contains(sighting.triple);
    });
    std::string message = Cat(keyword, " removes every solution");
    if (surprise != witnesses.found().end()) {
      Append(message, "; it sees stored and inferred triples too, such as ",
             inquiry_.prover.Sentence(surprise->triple));
    }
    inquiry_.AddCause("negation", std::move(message));
  }

  void DiagnoseUnion(const Part& part) {
    constexpr size_t kMostBranches = 8;
    for (const Pattern& branch : absl::MakeSpan(part.pattern->children).subspan(0, kMostBranches)) {
      const size_t step = steps_.size();
      steps_.push_back({.text = rdf::Excerpt(printer_.Print(branch)),
                        .depth = depth_ + 1,
                        .state = State::kFails});
      Descend(branch, part, {.row = StartingRow(part, row_), .within = furthest_.start.within},
              depth_ + 2);
      if (steps_.size() != step + 2) continue;
      // A branch of one part needs no heading.
      steps_.erase(steps_.begin() + step);
      --steps_.back().depth;
    }
  }

  void DiagnoseSubquery(const Part& part, size_t step) {
    const sparql::Select& select = part.pattern->select[0];
    const Row seen = SeenBy(*part.pattern, part.graph, row_);
    const Furthest inner = Descend(select.where, part, {StartingRow(part, seen)}, depth_ + 1);
    if (inner.Count(State::kHolds) < inner.states.size()) return;
    sparql::VariableSet keys = part.pattern->scope.possible;
    if (part.graph.is_variable()) keys.Add(part.graph.index);
    const Solutions all = inquiry_.prober.Solve(InGraph(select.where, part.graph),
                                                Only(keys, inner.rows[0]), kMostGroupedSolutions);
    if (DiagnoseModifiers(inquiry_, select, all.rows, depth_ + 1)) return;
    ListValues(part.binds, step);
    if (select.limit || select.offset > 0) {
      inquiry_.AddCause(
          "modifier",
          "the subquery's LIMIT or OFFSET leaves this row out: a subquery runs over the event "
          "and all the knowledge, before it is joined");
    }
  }

  // Nothing is bound if no part has news to offer, so that the search inside starts from the event.
  Row StartingRow(const Part& part, const Row& row) const {
    const bool anchored = furthest_.start.needs_news || depth_ > 0;
    return anchored ? Only(part.pattern->scope.mentioned | part.binds, row)
                    : inquiry_.prober.EmptyRow();
  }

  Furthest Descend(const Pattern& pattern, const Part& part, const Start& start, uint32_t depth) {
    const Outline outline(pattern, part.graph);
    const bool from_event = start.row == inquiry_.prober.EmptyRow() && !start.within;
    Furthest furthest =
        from_event ? AdvanceFromEvent(inquiry_, outline) : Advance(inquiry_, outline, start);
    GroupReport report(inquiry_, outline, furthest, depth);
    report.Write();
    if (from_event && !furthest.start.needs_news && !furthest_.start.needs_news &&
        furthest.Count(State::kHolds) == furthest.states.size()) {
      report.BlameLackOfNews();
    }
    return furthest;
  }

  Inquiry& inquiry_;
  const sparql::Printer& printer_;
  std::vector<Step>& steps_;
  const Outline& outline_;
  const Furthest& furthest_;
  const Row& row_;
  const uint32_t depth_;
  std::vector<Sighting> used_;
};

}  // namespace

void ExplainMiss(Inquiry& inquiry) {
  const sparql::Query& query = inquiry.question.query;
  const sparql::Select& select = query.plan.select;
  const Outline outline(select.where, {});
  const Solutions firing =
      inquiry.prober.FiringWhere(kMostGroupedSolutions, inquiry.question.limits.steps);
  const Furthest furthest = firing.empty()
                                ? AdvanceFromEvent(inquiry, outline)
                                : Furthest{{.needs_news = true},
                                           std::vector(outline.parts().size(), State::kHolds),
                                           {firing.rows[0]}};
  GroupReport report(inquiry, outline, furthest, 0);
  report.Write();
  const bool all_hold = furthest.Count(State::kHolds) == furthest.states.size();
  if (furthest.Count(State::kHolds) > 0)
    inquiry.out.partial_match = inquiry.BindingsOf(furthest.rows[0]);
  if (firing.empty() && all_hold && !furthest.start.needs_news) {
    report.BlameLackOfNews();
  } else if (all_hold && (firing.empty() || !DiagnoseModifiers(inquiry, select, firing.rows, 0))) {
    if (!firing.empty() && query.plan.form == sparql::QueryForm::kConstruct) {
      DiagnoseTemplate(inquiry, firing.rows[0]);
    } else if (!inquiry.prober.was_cut()) {
      inquiry.AddCause("chance",
                       "it matched on a second run, so it depends on chance, as by RAND()");
    }
  }
  if (inquiry.event.empty()) inquiry.AddCause("empty-event", "the event has no triples");
  for (std::string& warning :
       sparql::Advisor(inquiry.world.knowledge(), inquiry.terms.dictionary()).Warnings(query)) {
    inquiry.AddCause("advice", std::move(warning));
  }
}

}  // namespace owlpost::explainer
