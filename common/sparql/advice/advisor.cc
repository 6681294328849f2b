#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/sparql/advice/advice.h"
#include "common/sparql/advice/ontology_names.h"
#include "common/sparql/algebra/print.h"

namespace owlpost::sparql {
namespace {

constexpr size_t kMostUnknownNames = 16;  // That one subscription is checked for.
constexpr size_t kMostRemembered = 4096;

// Finds the IRIs that a query's patterns use as classes and as properties.
class NameFinder {
 public:
  struct Name {
    rdf::Term term;
    bool is_class;
  };

  explicit NameFinder(const Query& query) : query_(query) { Visit(query.plan.select); }

  const std::vector<Name>& names() const { return names_; }

 private:
  void Add(Operand operand, bool is_class) {
    if (!operand.is_constant() || !query_.constants[operand.index].term().is_iri()) return;
    names_.push_back({query_.constants[operand.index], is_class});
  }

  template <typename Part>
  void Visit(const std::vector<Part>& parts) {
    for (const Part& part : parts) Visit(part);
  }
  void Visit(const Select& select) {
    Visit(select.where);
    Visit(select.having);
    for (const Assignment& assignment : select.assignments) Visit(assignment.expression);
  }
  void Visit(const Pattern& pattern) {
    Visit(pattern.triples);
    for (const PathPattern& path : pattern.paths) Visit(path.path);
    Visit(pattern.children);
    Visit(pattern.expressions);
    Visit(pattern.select);
  }
  void Visit(const Expression& expression) {
    Visit(expression.arguments);
    Visit(expression.pattern);
  }
  void Visit(const Path& path) {
    if (path.kind == Path::kLink) Add(Operand::Const(path.predicate), false);
    Visit(path.parts);
  }
  void Visit(const TriplePattern& triple) {
    Add(triple.p, false);
    if (!triple.p.is_constant()) return;
    const std::string_view predicate = query_.constants[triple.p.index].term().text();
    if (predicate.starts_with(rdf::kRdfNamespace) && predicate.ends_with("#type")) {
      Add(triple.o, true);
    }
  }

  const Query& query_;
  std::vector<Name> names_;
};

// Those that are selected, but that nothing can give a value.
VariableSet EmptyColumns(const Select& select) {
  VariableSet empty, bound = select.where.scope.possible;
  for (const Variable variable : select.projection) empty.Add(variable);
  for (const Assignment& key : select.group_by) bound.Add(key.variable);
  for (const Assignment& assignment : select.assignments) bound.Add(assignment.variable);
  for (const Aggregate& aggregate : select.aggregates) bound.Add(aggregate.variable);
  if (select.values_after_grouping) bound |= select.values_after_grouping->scope.possible;
  return empty - bound;
}

}  // namespace

struct Advisor::State {
  const OntologyNames& Names() {
    if (!names) names.emplace(knowledge.closure.triples, dictionary);
    return *names;
  }

  bool Knows(rdf::Term name) const {
    const rdf::TermId id = dictionary.Find(name);
    const rdf::Closure& closure = knowledge.closure;
    return id != rdf::kNoTerm &&
           (id < rdf::vocab::kEnd || closure.HasPredicate(id) || closure.Estimate({.s = id}) > 0 ||
            closure.Estimate({.o = id}) > 0);
  }

  const rdf::Knowledge knowledge;
  const rdf::Dictionary& dictionary;
  std::optional<OntologyNames> names;
  absl::flat_hash_map<std::string, rdf::Term> nearest;
};

Advisor::Advisor(rdf::Knowledge knowledge, const rdf::Dictionary& dictionary)
    : state_(new State{std::move(knowledge), dictionary}) {}

Advisor::~Advisor() = default;

rdf::Term Advisor::NearestName(std::string_view iri) {
  if (state_->nearest.size() >= kMostRemembered) state_->nearest.clear();
  const auto [entry, added] = state_->nearest.try_emplace(std::string(iri));
  if (added) entry->second = state_->Names().Nearest(iri);
  return entry->second;
}

std::vector<std::string> Advisor::Warnings(const Query& query) {
  std::vector<std::string> warnings;
  if (const std::optional<std::string> reason = WhyItNeverFires(query)) {
    warnings.push_back(Cat("it can never fire: ", *reason));
  }
  if (query.plan.form == QueryForm::kSelect) {
    EmptyColumns(query.plan.select).ForEach([&](Variable variable) {
      warnings.push_back(
          Cat("it selects ?", query.plan.variable_names[variable], ", which nothing binds"));
    });
  }
  if (state_->knowledge.closure.triples.empty()) return warnings;

  const Printer printer(query);
  const NameFinder finder(query);
  std::vector<rdf::Term> unknown;
  for (const auto& [name, is_class] : finder.names()) {
    if (unknown.size() == kMostUnknownNames) break;
    if (state_->Knows(name) || std::ranges::count(unknown, name) > 0) continue;
    unknown.push_back(name);
    const rdf::Term nearest = NearestName(name.text());
    if (!state_->Names().ListsNamespaceOf(name.text())) {
      // :sensor beside a class :Sensor is a common pair of names, unless it is used as a class.
      const auto is_capitalised = [](rdf::Term term) {
        return absl::ascii_isupper(term.text()[term.text().find_last_of("#/:") + 1]);
      };
      if (nearest.empty() || is_capitalised(nearest) != is_class) continue;
    }
    std::string& warning = warnings.emplace_back(
        Cat("the loaded ontology has no ", is_class ? "class " : "property ", printer.Print(name)));
    if (!nearest.empty()) Append(warning, "; did you mean ", printer.Print(nearest), "?");
  }
  return warnings;
}

}  // namespace owlpost::sparql
