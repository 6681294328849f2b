#include "common/sparql/update/apply.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/base/status.h"
#include "common/rdf/vocabulary.h"
#include "common/sparql/algebra/constants.h"
#include "common/sparql/evaluate/chosen_dataset.h"
#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/evaluate/template_filler.h"
#include "common/sparql/update/draft.h"

namespace owlpost::sparql {
namespace {

// What a quad takes on its way through an update, in a few growing tables.
constexpr size_t kBytesOfQuad = 96;

class Updater {
 public:
  Updater(const Update& update, const rdf::QuadSet& stated, rdf::Dictionary& dictionary,
          const UpdateOptions& options)
      : options_(options),
        budget_(options.budget != nullptr ? *options.budget : unlimited_),
        dictionary_(dictionary),
        terms_(dictionary),
        constants_(InternAll(update.constants, terms_)),
        draft_(stated, options.union_default_graph, budget_),
        inserts_(std::ranges::any_of(update.operations, [](const UpdateOperation& operation) {
          return !operation.inserts.empty();
        })) {}

  absl::Status Apply(const UpdateOperation& operation) {
    switch (operation.kind) {
      case UpdateOperation::kModify:
        Modify(operation);
        break;
      case UpdateOperation::kLoad:  // Only LOAD SILENT is parsed, which may do nothing.
        break;
      case UpdateOperation::kClear:
        Clear(operation.target);
        break;
      case UpdateOperation::kCreate:
        if (operation.silent || !draft_.HasNamedGraph(GraphOf(operation.target))) break;
        return Refusal(operation.target, "exists already; CREATE SILENT allows that");
      default:
        RETURN_IF_ERROR(Transfer(operation));
    }
    return budget_.Spend() ? absl::OkStatus()
                           : absl::ResourceExhaustedError("the update went past its limits");
  }

  absl::StatusOr<rdf::Change> Finish() {
    rdf::Change change = {{draft_.removed().begin(), draft_.removed().end()},
                          {draft_.added().begin(), draft_.added().end()}};
    for (const rdf::Quad& quad : change.added) {
      if (quad.graph == rdf::vocab::kEventGraph || quad.graph == rdf::vocab::kKnowledgeGraph) {
        return InvalidArgument(rdf::ToNTriples(terms_[quad.graph]),
                               " is reserved, and cannot be added to; name another graph");
      }
    }
    std::ranges::sort(change.added);  // So that new terms are numbered in the same way every time.
    for (auto& [triple, graph] : change.added) {
      for (rdf::TermId* id : {&triple.s, &triple.p, &triple.o, &graph}) *id = Lasting(*id);
    }
    std::ranges::sort(change.removed);
    std::ranges::sort(change.added);
    return change;
  }

 private:
  rdf::TermId GraphOf(GraphChoice choice) const {
    return choice.kind == GraphChoice::kOne ? constants_[choice.name] : rdf::kNoTerm;
  }

  absl::Status Refusal(GraphChoice graph, std::string_view cause) const {
    return absl::FailedPreconditionError(
        Cat("the graph ", rdf::ToNTriples(terms_[GraphOf(graph)]), " ", cause));
  }

  // The term's id in the dictionary.
  rdf::TermId Lasting(rdf::TermId id) {
    if (!rdf::TermScope::IsLocal(id)) return id;
    if (!terms_[id].is_blank()) return dictionary_.Intern(terms_[id]);
    const size_t number = blanks_.try_emplace(id, blanks_.size()).first->second;
    return dictionary_.Intern(
        rdf::OwnedTerm::Blank(rdf::kStoredBlankPrefix + Cat(options_.blank_scope, "_", number)));
  }

  void Modify(const UpdateOperation& operation) {
    const bool has_with = operation.with.is_constant();
    const rdf::TermId with = has_with ? constants_[operation.with.index] : rdf::kNoTerm;
    std::optional<ChosenDataset> chosen;
    if (has_with && operation.plan.from.empty() && operation.plan.from_named.empty()) {
      chosen.emplace(draft_, std::vector{with}, std::nullopt);
    }
    const rdf::Dataset* dataset = &draft_;
    if (chosen) dataset = &*chosen;

    TemplateFiller filler(constants_.data(), terms_);
    const auto fill = [&](const std::vector<QuadPattern>& patterns, std::vector<rdf::Quad>& quads) {
      for (const auto& [pattern, name] : patterns) {
        const bool named = name.kind != Operand::kNone;
        const rdf::TermId graph = named ? filler.Fill(name) : with;
        if (named && (graph == rdf::kNoTerm || terms_[graph].is_literal())) continue;
        if (const auto triple = filler.Fill(pattern)) quads.push_back({*triple, graph});
      }
      return budget_.Spend(std::ssize(patterns)) && budget_.Keep(patterns.size() * kBytesOfQuad);
    };
    std::vector<rdf::Quad> deletes, inserts;
    const bool complete = evaluator_.Solve(
        {&operation.plan, constants_.data(), dataset, &terms_, options_.now, &budget_}, nullptr,
        [&](const rdf::TermId* row, rdf::Use) {
          filler.StartSolution(row);
          return fill(operation.deletes, deletes) && fill(operation.inserts, inserts);
        });
    if (!complete) return;
    for (const rdf::Quad& quad : deletes) Delete(quad);
    for (const rdf::Quad& quad : inserts) Insert(quad);
  }

  void Delete(const rdf::Quad& quad) {
    if (quad.graph != rdf::kNoTerm || !options_.union_default_graph) return draft_.Erase(quad);
    Draft::GraphList graphs = draft_.EraseFromAllGraphs(quad.triple);
    if (inserts_ && !graphs.empty()) taken_from_[quad.triple] = std::move(graphs);
  }

  // Deleting a triple and inserting it again, with no graph named, must not move it.
  void Insert(const rdf::Quad& quad) {
    const auto taken =
        quad.graph == rdf::kNoTerm ? taken_from_.find(quad.triple) : taken_from_.end();
    if (taken == taken_from_.end()) return draft_.Insert(quad);
    budget_.Spend(std::ssize(taken->second));
    for (const rdf::TermId graph : taken->second) draft_.Insert({quad.triple, graph});
  }

  std::vector<rdf::Triple> TriplesOf(rdf::TermId graph) {
    std::vector<rdf::Triple> triples;
    draft_.FindIn(graph, {}, [&](const rdf::Triple& triple) {
      triples.push_back(triple);
      return budget_.Spend();
    });
    return triples;
  }

  void Clear(GraphChoice choice) {
    taken_from_ = {};  // Nothing goes back into a graph that has been emptied since.
    std::vector<rdf::TermId> graphs;
    if (choice.kind != GraphChoice::kNamed) graphs.push_back(GraphOf(choice));
    if (choice.kind == GraphChoice::kNamed || choice.kind == GraphChoice::kAll) {
      draft_.ForEachNamedGraph([&](rdf::TermId graph) {
        graphs.push_back(graph);
        return true;
      });
    }
    for (const rdf::TermId graph : graphs) {
      for (const rdf::Triple& triple : TriplesOf(graph)) draft_.Erase({triple, graph});
    }
  }

  // ADD, COPY and MOVE.
  absl::Status Transfer(const UpdateOperation& operation) {
    const rdf::TermId source = GraphOf(operation.source), target = GraphOf(operation.target);
    if (source == target) return absl::OkStatus();
    if (operation.kind != UpdateOperation::kAdd) {
      // Or else a slip in the source's name would empty the target.
      if (source != rdf::kNoTerm && !draft_.HasNamedGraph(source)) {
        return operation.silent
                   ? absl::OkStatus()
                   : Refusal(operation.source, "does not exist, so it cannot be copied");
      }
      Clear(operation.target);
    }
    const std::vector<rdf::Triple> triples = TriplesOf(source);
    if (!budget_.Keep(triples.size() * kBytesOfQuad)) return absl::OkStatus();
    for (const rdf::Triple& triple : triples) {
      draft_.Insert({triple, target});
      if (operation.kind == UpdateOperation::kMove) draft_.Erase({triple, source});
    }
    return absl::OkStatus();
  }

  const UpdateOptions& options_;
  Budget unlimited_;
  Budget& budget_;
  rdf::Dictionary& dictionary_;
  rdf::TermScope terms_;
  std::vector<rdf::TermId> constants_;
  Draft draft_;
  const bool inserts_;
  absl::flat_hash_map<rdf::Triple, Draft::GraphList> taken_from_;  // By a DELETE from every graph.
  Evaluator evaluator_;
  absl::flat_hash_map<rdf::TermId, size_t> blanks_;
};

}  // namespace

absl::StatusOr<rdf::Change> ChangeOf(const Update& update, const rdf::QuadSet& stated,
                                     rdf::Dictionary& dictionary, const UpdateOptions& options) {
  Updater updater(update, stated, dictionary, options);
  for (const UpdateOperation& operation : update.operations) {
    RETURN_IF_ERROR(updater.Apply(operation));
  }
  return updater.Finish();
}

}  // namespace owlpost::sparql
