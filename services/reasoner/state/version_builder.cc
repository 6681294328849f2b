#include "services/reasoner/state/version_builder.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/base/status.h"

namespace owlpost::reasoner {
namespace {

void Encode(const Report& report, v1::ReasoningReport& out) {
  out.Clear();
  out.set_stated(report.stated);
  out.set_closure(report.closure);
  out.set_schema_changed(report.schema_changed);
  for (const auto& [kind, count, example] : report.unused) {
    v1::UnusedAxioms& unused = *out.add_unused();
    unused.set_kind(kind);
    unused.set_count(count);
    unused.set_example(example);
  }
  for (const std::string& iri : report.missing_imports) out.add_missing_imports(iri);
  for (const Contradiction& found : report.contradictions) Encode(found, *out.add_contradictions());
}

// What is left of a history that starts from nothing. Each of its changes was net, so a quad's
// removals cancel its earliest additions.
std::vector<knowledge::Statement> Survivors(knowledge::Difference<knowledge::Statement> history) {
  absl::flat_hash_map<rdf::Quad, uint32_t> removals;
  for (const knowledge::Statement& removed : history.removed) ++removals[removed.quad];
  std::erase_if(history.added, [&](const knowledge::Statement& added) {
    const auto found = removals.find(added.quad);
    if (found == removals.end()) return false;
    if (--found->second == 0) removals.erase(found);
    return true;
  });
  return std::move(history.added);
}

}  // namespace

void Encode(const Contradiction& contradiction, v1::Contradiction& out) {
  out.set_rule(contradiction.rule);
  out.set_message(contradiction.message);
}

VersionBuilder::VersionBuilder(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed)
    : dictionary_(dictionary), revisions_(dictionary, mode, feed) {}

absl::Status VersionBuilder::Add(const cluster::v1::FollowKnowledgeResponse& part) {
  for (const auto& statements : part.statements()) RETURN_IF_ERROR(AddStatements(statements));
  for (const v1::Context& context : part.put_contexts()) {
    documents_[context.url()] = context.document();
    contexts_ = nullptr;
  }
  for (const std::string& url : part.deleted_contexts()) {
    documents_.erase(url);
    contexts_ = nullptr;
  }
  return absl::OkStatus();
}

absl::Status VersionBuilder::AddStatements(const cluster::v1::Statements& statements) {
  RETURN_IF_ERROR(terms_.Read(statements.terms()));
  const auto is_whole = [&](const auto& numbers, int width) {
    return numbers.size() % width == 0 &&
           std::ranges::all_of(numbers, [&](uint32_t number) { return number <= terms_.size(); });
  };
  const auto &removed = statements.removed(), &added = statements.added();
  if (!is_whole(removed, 4) || !is_whole(added, 5)) {
    return absl::DataLossError("the store's statements are malformed");
  }
  std::vector<rdf::TermId> ids(terms_.size() + 1);
  for (uint32_t number = 1; number < ids.size(); ++number) {
    ids[number] = dictionary_.Intern(terms_[number]);
  }
  const auto quad_at = [&](const auto& numbers, int at) {
    return rdf::Quad{rdf::Renumber(wire::TripleAt(numbers, at), ids), ids[numbers[at + 3]]};
  };
  for (int at = 0; at < removed.size(); at += 4) change_.removed.push_back({quad_at(removed, at)});
  for (int at = 0; at < added.size(); at += 5) {
    change_.added.push_back({quad_at(added, at), ids[added[at + 4]]});
  }
  return absl::OkStatus();
}

std::shared_ptr<const Version> VersionBuilder::Finish(
    const cluster::v1::FollowKnowledgeResponse& last_part, v1::ReasoningReport& report) {
  const cluster::v1::Commit& stored = last_part.commit();
  const RevisionMaker::Commit commit = {last_part.revision(), stored.stamp(),
                                        absl::FromUnixMicros(stored.time_micros()),
                                        knowledge::InternAuthor(stored.author(), dictionary_)};
  if (std::exchange(started_, true)) {
    Encode(revisions_.Apply(std::exchange(change_, {}), commit), report);
  } else {
    Encode(revisions_.Start(Survivors(std::exchange(change_, {})), commit), report);
  }
  if (contexts_ == nullptr) {
    contexts_ = std::make_shared<rdf::jsonld::ContextCache>(
        std::make_shared<rdf::jsonld::FixedContexts>(documents_));
  }
  return std::make_shared<Version>(Version{revisions_.snapshot(), contexts_});
}

}  // namespace owlpost::reasoner
