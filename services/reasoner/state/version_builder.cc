#include "services/reasoner/state/version_builder.h"

#include <algorithm>
#include <utility>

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

}  // namespace

void Encode(const Contradiction& contradiction, v1::Contradiction& out) {
  out.set_rule(contradiction.rule);
  out.set_message(contradiction.message);
}

VersionBuilder::VersionBuilder(rdf::Dictionary& dictionary, Mode mode)
    : dictionary_(dictionary), reasoner_(dictionary, mode) {}

absl::Status VersionBuilder::Add(const cluster::v1::FollowKnowledgeResponse& part) {
  for (const std::string& graph : part.cleared_graphs()) cleared_.push_back(InternGraph(graph));
  for (const auto& segment : part.segments()) RETURN_IF_ERROR(AddSegment(segment));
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

absl::Status VersionBuilder::AddSegment(const cluster::v1::GraphSegment& segment) {
  RETURN_IF_ERROR(terms_.Read(segment.terms()));
  if (segment.added_size() % 3 != 0) return InvalidArgument("a graph's segment is malformed");
  std::vector<rdf::TermId> ids(terms_.size() + 1);
  for (uint32_t number = 1; number < ids.size(); ++number) {
    ids[number] = dictionary_.Intern(terms_[number]);
  }
  const rdf::TermId graph = InternGraph(segment.graph());
  for (int at = 0; at < segment.added_size(); at += 3) {
    const rdf::Triple numbers = wire::TripleAt(segment.added(), at);
    RETURN_IF_ERROR(terms_.CheckTriple(numbers));
    added_.push_back({rdf::Renumber(numbers, ids), graph});
  }
  return absl::OkStatus();
}

rdf::TermId VersionBuilder::InternGraph(std::string_view name) {
  return name.empty() ? rdf::kNoTerm : dictionary_.Intern(rdf::Term::FromBytes(name));
}

rdf::Change VersionBuilder::TakeNetChange() {
  rdf::Change change = {.added = std::exchange(added_, {})};
  if (cleared_.empty()) return change;
  const std::shared_ptr<const Snapshot> before = reasoner_.snapshot();
  const rdf::QuadSet& stated = before->knowledge.stated;
  std::ranges::sort(change.added);
  for (const rdf::TermId graph : std::exchange(cleared_, {})) {
    stated.Find(graph, {}, [&](const rdf::Triple& triple) {
      const rdf::Quad quad = {triple, graph};
      if (!std::ranges::binary_search(change.added, quad)) change.removed.push_back(quad);
      return true;
    });
  }
  std::erase_if(change.added, [&](const rdf::Quad& quad) { return stated.Contains(quad); });
  return change;
}

std::shared_ptr<const Version> VersionBuilder::Finish(uint64_t revision,
                                                      v1::ReasoningReport& report) {
  Encode(reasoner_.Apply(TakeNetChange(), revision), report);
  if (contexts_ == nullptr) {
    contexts_ = std::make_shared<rdf::jsonld::ContextCache>(
        std::make_shared<rdf::jsonld::FixedContexts>(documents_));
  }
  return std::make_shared<Version>(Version{reasoner_.snapshot(), contexts_});
}

}  // namespace owlpost::reasoner
