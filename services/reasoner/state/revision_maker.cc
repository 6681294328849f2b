#include "services/reasoner/state/revision_maker.h"

#include <optional>
#include <utility>

namespace owlpost::reasoner {
namespace {

using knowledge::Statement;

std::vector<rdf::Quad> QuadsOf(const std::vector<Statement>& statements) {
  std::vector<rdf::Quad> quads;
  quads.reserve(statements.size());
  for (const Statement& statement : statements) quads.push_back(statement.quad);
  return quads;
}

}  // namespace

RevisionMaker::RevisionMaker(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed)
    : mode_(mode), feed_(feed), reasoner_(dictionary, mode) {
  feed_.StartAt(MakeRevision({}, {}));
}

Report RevisionMaker::Start(std::vector<Statement> statements, const Commit& commit) {
  Report report = reasoner_.Apply({.added = QuadsOf(statements)}, commit.revision);
  feed_.StartAt(MakeRevision({.added = std::move(statements)}, commit));
  return report;
}

Report RevisionMaker::Apply(knowledge::Difference<Statement> change, const Commit& commit) {
  std::shared_ptr<const knowledge::Revision> before = feed_.Latest();
  for (Statement& removed : change.removed) removed.author = before->authors.Of(removed.quad);

  // For a change to much of the knowledge, comparing the closures is as cheap, and can wait.
  const bool is_bulk =
      change.removed.size() + change.added.size() > 1000 + before->knowledge.stated.size() / 8;
  ClosureChange net;
  Report report = reasoner_.Apply({QuadsOf(change.removed), QuadsOf(change.added)}, commit.revision,
                                  is_bulk ? nullptr : &net);
  std::optional<knowledge::StoredClosureChange> closure;
  if (!is_bulk) {
    closure = {{std::move(net.triples.removed), std::move(net.triples.added)},
               {std::move(net.aliases.removed), std::move(net.aliases.added)}};
  }
  std::shared_ptr<const knowledge::Revision> after = MakeRevision(change, commit);
  feed_.Publish(std::make_shared<const knowledge::Transaction>(
      std::move(before), std::move(after), std::move(change), std::move(closure)));
  return report;
}

std::shared_ptr<const knowledge::Revision> RevisionMaker::MakeRevision(
    const knowledge::Difference<Statement>& change, const Commit& commit) {
  rdf::Knowledge now = reasoner_.snapshot()->knowledge;
  std::optional<rdf::TermId> last_graph;
  for (const Statement& removed : change.removed) {
    const rdf::TermId graph = removed.quad.graph;
    authors_.Remove(removed.quad);
    if (std::exchange(last_graph, graph) != graph && !now.stated.HasGraph(graph)) {
      authors_.ForgetGraph(graph);
    }
  }
  for (const Statement& added : change.added) authors_.Add(added);
  // The same statements have another closure in another mode.
  const uint64_t stamp = commit.stamp + static_cast<uint64_t>(mode_);
  return std::make_shared<const knowledge::Revision>(
      knowledge::Revision{std::move(now), authors_.Snapshot(), stamp, commit.time, commit.author});
}

}  // namespace owlpost::reasoner
