#include "services/reasoner/core/reasoner.h"

#include <algorithm>
#include <mutex>

#include "services/reasoner/core/materializer.h"
#include "services/reasoner/core/report.h"

namespace owlpost::reasoner {
namespace {

// The change to the union of all graphs.
struct NetChange {
  std::vector<Triple> removed;
  std::vector<Triple> added;
};

NetChange ApplyToQuads(const rdf::Change& change, rdf::MutableQuadSet& stated) {
  NetChange net = {stated.EraseAll(change.removed), stated.InsertAll(change.added)};
  std::erase_if(net.removed,
                [&](const Triple& triple) { return stated.view().InAnyGraph(triple); });
  return net;
}

// Each triple of `touched` that is in just one of the two graphs.
ClosureChange::Difference Compare(const rdf::Graph& before, const rdf::Graph& after,
                                  std::vector<Triple> touched) {
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  ClosureChange::Difference difference;
  for (const Triple& triple : touched) {
    const bool is = after.Contains(triple);
    if (is != before.Contains(triple))
      (is ? difference.added : difference.removed).push_back(triple);
  }
  return difference;
}

ClosureChange::Difference CompareAll(const rdf::Graph& before, const rdf::Graph& after) {
  const auto subtract = [](const rdf::Graph& from, const rdf::Graph& other) {
    std::vector<Triple> rest;
    from.Find({}, [&](const Triple& triple) {
      if (!other.Contains(triple)) rest.push_back(triple);
      return true;
    });
    return rest;
  };
  return {subtract(before, after), subtract(after, before)};
}

}  // namespace

struct Reasoner::State {
  State(rdf::Dictionary& terms, Mode reasoning) : dictionary(terms), mode(reasoning) {}

  bool IsPartOfSchema(const Triple& triple) const {
    return mode != Mode::kNone &&
           (IsCompiled(triple) || (IsListLink(triple.p) && list_cells.contains(triple.s)));
  }

  // Whether `triple` gives a first member to a class expression, which then needs more rules.
  bool AssertsNewExpression(const Triple& triple) const {
    return triple.p == vocab::kType &&
           (triple.o == vocab::kResource || dictionary[triple.o].is_blank()) &&
           materializer->program().ontology().node_of.contains(triple.o) &&
           !unlisted_types.contains(triple.o);
  }

  bool ChangesSchema(const NetChange& net, const rdf::QuadSet& before) const {
    // A removal may take away the support of a derived axiom.
    if (!derived_axioms.empty() && !net.removed.empty()) return true;
    return std::ranges::any_of(net.removed, [&](const Triple& t) { return IsPartOfSchema(t); }) ||
           std::ranges::any_of(net.added, [&](const Triple& t) {
             return (IsPartOfSchema(t) && !before.InAnyGraph(t)) || AssertsNewExpression(t);
           });
  }

  // Compiles the schema and makes the closure anew, again and again if facts imply new axioms.
  void Rebuild() {
    derived_axioms.clear();
    for (bool again = true; again;) {
      Compile();
      stated.view().ForEach([&](const rdf::Quad& quad) {
        if (!IsPartOfSchema(quad.triple)) materializer->Add(quad.triple);
        return true;
      });
      again = CollectDerivedAxioms();
    }
  }

  // Returns whether there are new ones.
  bool CollectDerivedAxioms() {
    const size_t known = derived_axioms.size();
    for (const Triple& axiom : materializer->TakeDerivedAxioms()) {
      if (!stated.view().InAnyGraph(axiom)) derived_axioms.insert(axiom);
    }
    return derived_axioms.size() > known;
  }

  void Compile() {
    materializer.reset();
    std::vector<Triple> axioms;
    std::shared_ptr<const Program> program;
    if (mode == Mode::kNone) {
      program = std::make_shared<const Program>(dictionary);
    } else {
      const SchemaGraph graph(dictionary, stated.view(), derived_axioms);
      program = std::make_shared<const Program>(graph, mode == Mode::kOwl, axioms);
      axioms.insert(axioms.end(), graph.triples().begin(), graph.triples().end());
      list_cells = graph.list_cells();
      unlisted_types = graph.unlisted_types();
    }
    materializer = std::make_unique<Materializer>(std::move(program), axioms, stated.view());
  }

  // Returns false if the facts turn out to imply a new axiom.
  bool Update(const NetChange& net) {
    if (!net.removed.empty()) materializer->Remove(net.removed);
    for (const Triple& triple : net.added) materializer->Add(triple);
    return !CollectDerivedAxioms();
  }

  std::shared_ptr<const Snapshot> Publish(uint64_t revision) {
    auto facts = std::make_shared<const Facts>(materializer->store().Snapshot());
    auto made = std::make_shared<const Snapshot>(
        Snapshot{{revision, stated.Snapshot(), facts->closure}, materializer->schema(), facts});
    std::shared_ptr<const Snapshot> old;  // Freed after the lock is released.
    const std::scoped_lock lock(mutex);
    old = std::exchange(current, made);
    return made;
  }

  rdf::Dictionary& dictionary;
  const Mode mode;
  rdf::MutableQuadSet stated;
  std::unique_ptr<Materializer> materializer;
  absl::flat_hash_set<TermId> list_cells,
      unlisted_types;  // Of the schema, as SchemaGraph has them.
  absl::flat_hash_set<Triple> derived_axioms;

  std::mutex mutex;  // Guards `current`.
  std::shared_ptr<const Snapshot> current;
};

Reasoner::Reasoner(rdf::Dictionary& dictionary, Mode mode)
    : state_(std::make_unique<State>(dictionary, mode)) {
  state_->Rebuild();
  state_->Publish(0);
}

Reasoner::~Reasoner() = default;

Report Reasoner::Apply(const rdf::Change& change, uint64_t revision, ClosureChange* net) {
  State& state = *state_;
  const std::shared_ptr<const Snapshot> before = snapshot();
  const NetChange stated = ApplyToQuads(change, state.stated);
  Report report;
  report.schema_changed = state.ChangesSchema(stated, before->knowledge.stated);
  std::vector<Triple> touched_triples, touched_aliases;
  if (!report.schema_changed) {
    FactStore& store = state.materializer->store();
    store.touched_triples = net != nullptr ? &touched_triples : nullptr;
    store.touched_aliases = net != nullptr ? &touched_aliases : nullptr;
    report.schema_changed = !state.Update(stated);
    store.touched_triples = store.touched_aliases = nullptr;
  }
  if (report.schema_changed) state.Rebuild();
  const std::shared_ptr<const Snapshot> after = state.Publish(revision);

  const rdf::Closure &old = before->knowledge.closure, &now = after->knowledge.closure;
  if (net != nullptr && report.schema_changed) {
    *net = {CompareAll(old.triples, now.triples), CompareAll(old.aliases, now.aliases)};
  } else if (net != nullptr) {
    *net = {Compare(old.triples, now.triples, std::move(touched_triples)),
            Compare(old.aliases, now.aliases, std::move(touched_aliases))};
  }
  report.stated = state.stated.view().size();
  report.closure = now.triples.size();
  report.contradictions = state.materializer->TakeContradictions();
  if (report.schema_changed)
    report.unused = ListUnusedAxioms(state.materializer->program().ontology(), after->knowledge);
  if (state.mode != Mode::kNone)
    AddUnreadAxioms(state.dictionary, after->knowledge, stated.added, report.unused);
  const auto is_import = [](const Triple& triple) { return triple.p == vocab::kImports; };
  if (report.schema_changed || std::ranges::any_of(stated.added, is_import)) {
    report.missing_imports = ListMissingImports(state.dictionary, after->knowledge);
  }
  return report;
}

std::shared_ptr<const Snapshot> Reasoner::snapshot() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->current;
}

}  // namespace owlpost::reasoner
