#include "services/notifier/trackers/compiled_tracker.h"

#include <algorithm>

#include "common/base/stable_hash.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"
#include "common/sparql/algebra/scope.h"
#include "common/sparql/expression/functions.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::trackers {
namespace {

constexpr const char* kFieldNames[] = {"subject", "object", "graph", "author", "predicate"};

absl::Status CheckChoice(const Choice& choice, Field field) {
  const char* name = kFieldNames[field];
  for (const rdf::Term term : choice.terms) {
    if (field == kAuthor || (field == kGraph && term.empty())) continue;
    if (term.empty()) return InvalidArgument("one of the ", name, "s is empty");
    if (term.is_iri() || field == kObject || (term.is_blank() && field != kPredicate)) continue;
    return InvalidArgument(rdf::Excerpt(rdf::ToNTriples(term)), " cannot be a ", name);
  }
  for (const std::string& prefix : choice.prefixes) {
    if (prefix.find_first_of("<>\" ") == std::string::npos) continue;
    return InvalidArgument("no IRI starts with '", rdf::Excerpt(prefix), "'; write the ", name,
                           " prefix bare, as in http://example.org/floor3/");
  }
  return absl::OkStatus();
}

void Normalize(Choice& choice) {
  std::ranges::sort(choice.terms);
  choice.terms.erase(std::unique(choice.terms.begin(), choice.terms.end()), choice.terms.end());
  std::ranges::sort(choice.prefixes);
  std::vector<std::string> shortest;
  for (std::string& prefix : choice.prefixes) {
    if (shortest.empty() || !prefix.starts_with(shortest.back())) {
      shortest.push_back(std::move(prefix));
    }
  }
  choice.prefixes = std::move(shortest);
}

bool ReadsTheClock(const sparql::Expression& expression) {
  return (expression.function != nullptr && expression.function->name == "NOW") ||
         std::ranges::any_of(expression.arguments, ReadsTheClock);
}

absl::StatusOr<std::unique_ptr<Filter>> CompileFilter(std::string_view text) {
  ASSIGN_OR_RETURN(sparql::Query query, sparql::ParseFilter(text));
  auto filter = std::make_unique<Filter>(
      Filter{.expression = std::move(query.plan.select.where.expressions.front()),
             .constants = std::move(query.constants),
             .base = std::move(query.plan.base)});
  const sparql::Expression& expression = filter->expression;
  if (sparql::HasExists(expression) || sparql::Varies(expression) || ReadsTheClock(expression)) {
    return InvalidArgument("it must depend on the statement alone, so it cannot use EXISTS, NOW, ",
                           "RAND, UUID, STRUUID or BNODE; a live query can join statements");
  }
  constexpr std::string_view kVariables[] = {"s", "o", "g", "", "p"};
  for (const std::string& name : query.plan.variable_names) {
    const auto field = static_cast<Field>(std::ranges::find(kVariables, name) - kVariables);
    if (field == kFields) {
      return InvalidArgument("?", rdf::Excerpt(name), " is never bound; use ?s, ?p, ?o and ?g");
    }
    filter->fields.push_back(field);
  }
  return filter;
}

void Measure(std::string_view filter, CompiledTracker& tracker) {
  constexpr size_t kLongestTermSyntax = 48;
  const auto add = [&](int role, std::string_view text) {
    tracker.fingerprint = StableHash(Cat(tracker.fingerprint, " ", role, " ", text));
    tracker.bytes += text.size() + kLongestTermSyntax;
  };
  for (int field = 0; field < kFields; ++field) {
    for (const rdf::Term term : tracker.choices[field].terms) add(field, term.bytes());
    for (const std::string& prefix : tracker.choices[field].prefixes) add(kFields + field, prefix);
  }
  add(tracker.inferred ? -1 : -2, filter);
}

}  // namespace

rdf::TermId IdOf(const Statement& statement, Field field) {
  const auto& [triple, graph] = statement.quad;
  const rdf::TermId ids[] = {triple.s, triple.o, graph == kInferredGraph ? rdf::kNoTerm : graph,
                             statement.author, triple.p};
  return ids[field];
}

bool Choice::Passes(rdf::Term term) const {
  const auto bytes_of = [](rdf::Term one) { return one.bytes(); };
  if (std::ranges::binary_search(terms, term.bytes(), {}, bytes_of)) return true;
  if (prefixes.empty() || term.empty() || !term.is_iri()) return false;
  const auto after = std::upper_bound(prefixes.begin(), prefixes.end(), term.text());
  return after != prefixes.begin() && term.text().starts_with(after[-1]);
}

absl::StatusOr<std::unique_ptr<CompiledTracker>> CompiledTracker::Make(tracking::Tracker tracker) {
  auto made = std::make_unique<CompiledTracker>();
  auto& choices = made->choices;
  choices[kSubject] = {std::move(tracker.subjects), std::move(tracker.subject_prefixes)};
  choices[kPredicate] = {std::move(tracker.predicates), std::move(tracker.predicate_prefixes)};
  choices[kObject] = {std::move(tracker.objects), std::move(tracker.object_prefixes)};
  choices[kGraph] = {std::move(tracker.graphs), std::move(tracker.graph_prefixes)};
  for (const std::string& author : tracker.authors) {
    choices[kAuthor].terms.push_back(author.empty() ? rdf::OwnedTerm()
                                                    : rdf::OwnedTerm::String(author));
  }
  for (int field = 0; field < kFields; ++field) {
    RETURN_IF_ERROR(CheckChoice(choices[field], static_cast<Field>(field)));
    Normalize(choices[field]);
  }
  made->inferred = tracker.inferred;
  if (made->inferred && !(choices[kGraph].passes_all() && choices[kAuthor].passes_all())) {
    return InvalidArgument("inferred statements have no graph and no author, so none could pass; ",
                           "ask for them in a tracker of their own");
  }
  if (!tracker.filter.empty()) {
    absl::StatusOr<std::unique_ptr<Filter>> filter = CompileFilter(tracker.filter);
    RETURN_IF_ERROR(At("the filter", filter.status()));
    made->filter = *std::move(filter);
  }
  Measure(tracker.filter, *made);
  return made;
}

bool CoverageTest::Covers(const CompiledTracker& tracker, const Statement& statement) {
  if (statement.quad.graph == kInferredGraph && !tracker.inferred) return false;
  for (int field = 0; field < kFields; ++field) {
    const Choice& choice = tracker.choices[field];
    if (choice.passes_all()) continue;
    if (!choice.Passes(TermOf(statement, static_cast<Field>(field), dictionary()))) return false;
  }
  return tracker.filter == nullptr || Holds(tracker, statement);
}

bool CoverageTest::Holds(const CompiledTracker& tracker, const Statement& statement) {
  constexpr int kTestsBetweenResets = 1024;  // The scope keeps the terms that tests compute.
  const Filter& filter = *tracker.filter;
  if (tests_left_-- <= 0 || fingerprint_ != tracker.fingerprint ||
      dictionary_end_ != dictionary().end()) {
    tests_left_ = kTestsBetweenResets;
    fingerprint_ = tracker.fingerprint;
    dictionary_end_ = dictionary().end();
    scope_.Reset();
    constants_.clear();
    for (const rdf::Term constant : filter.constants) constants_.push_back(scope_.Intern(constant));
  }
  rdf::TermId row[kFields] = {};
  for (size_t n = 0; n < filter.fields.size(); ++n) row[n] = IdOf(statement, filter.fields[n]);
  return evaluator_.Test(filter.expression,
                         {.terms = &scope_, .constants = constants_.data(), .base = filter.base},
                         row);
}

}  // namespace owlpost::trackers
