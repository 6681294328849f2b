#include "services/subscription_store/core/knowledge_table.h"

#include <optional>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"
#include "common/storage/keys.h"

namespace owlpost::store {
namespace {

constexpr std::string_view kContextPrefix = "c";
constexpr std::string_view kSegmentPrefix = "g";

// Segments sort in the order in which they were written, which is the order in which they apply.
std::string SegmentKey(uint64_t revision, uint64_t position, const Shelf& shelf) {
  std::string key(kSegmentPrefix);
  storage::AppendOrdered(revision, key);
  storage::AppendOrdered(position, key);
  return key + shelf;
}

std::string_view ShelfOfKey(std::string_view key) {
  return key.substr(kSegmentPrefix.size() + 2 * storage::kOrderedNumberSize);
}

absl::Status AddSegment(std::string_view bytes, PartCutter<KnowledgeTable::Part>& parts) {
  cluster::v1::GraphSegment* segment = parts.RoomFor(bytes.size()).add_segments();
  return segment->ParseFromArray(bytes.data(), bytes.size()) ? absl::OkStatus()
                                                             : Damaged("a graph");
}

absl::Status NoSuchContext(std::string_view url) {
  return absl::NotFoundError(Cat("no context is registered as '", rdf::Excerpt(url), "'"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<KnowledgeTable>> KnowledgeTable::Open(storage::Store& storage,
                                                                     Rollout& rollout) {
  ASSIGN_OR_RETURN(Journal journal, Journal::Open(storage, "knowledge"));
  auto table = std::make_unique<KnowledgeTable>(std::move(journal), rollout);
  RETURN_IF_ERROR(table->ReadDirectory());
  return table;
}

KnowledgeTable::KnowledgeTable(Journal journal, Rollout& rollout)
    : rollout_(rollout), feed_(rollout, kKnowledge), journal_(std::move(journal)) {
  rollout_.Committed(kKnowledge, journal_.revision());
}

absl::Status KnowledgeTable::ReadDirectory() {
  return journal_.partition().Scan({}, [&](std::string_view key, std::string_view value) {
    if (key.starts_with(kContextPrefix)) {
      contexts_.emplace(key.substr(kContextPrefix.size()), value);
    } else if (key.starts_with(kSegmentPrefix)) {
      segment_keys_[Shelf(ShelfOfKey(key))].emplace_back(key);
    }
    return true;
  });
}

absl::StatusOr<v1::LoadResponse> KnowledgeTable::Load(LoadDraft& draft) {
  std::unique_lock writing(writing_);
  const uint64_t revision = journal_.revision() + 1;
  storage::WriteBatch batch;
  PartCutter<Part> parts;
  for (const Shelf& shelf : draft.replaced()) RETURN_IF_ERROR(StageClearing(shelf, batch, parts));
  std::vector<std::string> keys;
  for (LoadDraft::Segment& segment : draft.TakeSegments()) {
    RETURN_IF_ERROR(AddSegment(segment.bytes, parts));
    keys.push_back(SegmentKey(revision, keys.size(), segment.shelf));
    batch.Put(keys.back(), std::move(segment.bytes));
  }
  const auto landed = [&] {
    for (const Shelf& shelf : draft.replaced()) segment_keys_.erase(shelf);
    for (const std::string& key : keys) segment_keys_[Shelf(ShelfOfKey(key))].push_back(key);
  };
  v1::LoadResponse response = draft.summary();
  response.set_revision(revision);
  ASSIGN_OR_RETURN(*response.mutable_report(),
                   Commit(std::move(writing), std::move(batch), std::move(parts), landed));
  return response;
}

absl::Status KnowledgeTable::StageClearing(const Shelf& shelf, storage::WriteBatch& batch,
                                           PartCutter<Part>& parts) const {
  const auto keys = segment_keys_.find(shelf);
  if (keys == segment_keys_.end()) return absl::OkStatus();
  for (const std::string& key : keys->second) batch.Delete(key);
  if (!shelf.starts_with(kBlankGraphsShelfPrefix)) {
    parts.RoomFor(shelf.size()).add_cleared_graphs(shelf);
    return absl::OkStatus();
  }
  std::set<std::string> graphs;
  for (const std::string& key : keys->second) {
    ASSIGN_OR_RETURN(const std::optional<std::string> bytes, journal_.partition().Get(key));
    cluster::v1::GraphSegment segment;
    if (!bytes || !segment.ParseFromString(*bytes)) return Damaged("a graph");
    graphs.insert(segment.graph());
  }
  for (const std::string& graph : graphs) parts.RoomFor(graph.size()).add_cleared_graphs(graph);
  return absl::OkStatus();
}

absl::Status KnowledgeTable::PutContext(const v1::Context& context) {
  if (context.url().empty()) return InvalidArgument("a context needs a URL");
  RETURN_IF_ERROR(rdf::jsonld::CheckContextDocument(context.url(), context.document()));
  storage::WriteBatch batch;
  batch.Put(Cat(kContextPrefix, context.url()), context.document());
  PartCutter<Part> parts;
  *parts.RoomFor(0).add_put_contexts() = context;
  const auto landed = [&] {
    const std::lock_guard lock(mutex_);
    contexts_[context.url()] = context.document();
  };
  return Commit(std::unique_lock(writing_), std::move(batch), std::move(parts), landed).status();
}

absl::Status KnowledgeTable::DeleteContext(const std::string& url) {
  std::unique_lock writing(writing_);
  RETURN_IF_ERROR(GetContext(url).status());
  storage::WriteBatch batch;
  batch.Delete(Cat(kContextPrefix, url));
  PartCutter<Part> parts;
  parts.RoomFor(0).add_deleted_contexts(url);
  const auto landed = [&] {
    const std::lock_guard lock(mutex_);
    contexts_.erase(url);
  };
  return Commit(std::move(writing), std::move(batch), std::move(parts), landed).status();
}

absl::StatusOr<v1::Context> KnowledgeTable::GetContext(const std::string& url) const {
  const std::lock_guard lock(mutex_);
  const auto found = contexts_.find(url);
  if (found == contexts_.end()) return NoSuchContext(url);
  v1::Context context;
  context.set_url(url);
  context.set_document(found->second);
  return context;
}

std::vector<std::string> KnowledgeTable::ListContexts() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> urls;
  urls.reserve(contexts_.size());
  for (const auto& [url, _] : contexts_) urls.push_back(url);
  return urls;
}

std::shared_ptr<const rdf::jsonld::ContextResolver> KnowledgeTable::ContextResolver() const {
  const std::lock_guard lock(mutex_);
  return std::make_shared<rdf::jsonld::FixedContexts>(contexts_);
}

absl::StatusOr<v1::ReasoningReport> KnowledgeTable::Commit(std::unique_lock<std::mutex> writing,
                                                           storage::WriteBatch batch,
                                                           PartCutter<Part> parts,
                                                           absl::FunctionRef<void()> landed) {
  const uint64_t revision = journal_.revision() + 1;
  bool awaited = false;
  absl::Status status = journal_.Write(std::move(batch), revision, [&] {
    landed();
    {
      const std::lock_guard lock(mutex_);
      awaited = awaited_reports_.try_emplace(revision).second;
    }
    for (Part& part : std::move(parts).Finish(revision)) feed_.Publish(std::move(part));
    rollout_.Committed(kKnowledge, revision);
  });
  writing.unlock();
  if (!awaited) return status;

  status.Update(rollout_.AwaitInForce(kKnowledge, revision));
  const std::lock_guard lock(mutex_);
  v1::ReasoningReport report = std::move(awaited_reports_.extract(revision).mapped());
  if (!status.ok()) return status;
  return report;
}

absl::StatusOr<std::unique_ptr<KnowledgeTable::Follower>> KnowledgeTable::Follow() {
  const std::lock_guard writing(writing_);
  PartCutter<Part> parts;
  absl::Status status;
  RETURN_IF_ERROR(journal_.partition().Scan({}, [&](std::string_view key, std::string_view value) {
    if (key.starts_with(kContextPrefix)) {
      v1::Context& context = *parts.RoomFor(value.size()).add_put_contexts();
      context.set_url(std::string(key.substr(kContextPrefix.size())));
      context.set_document(std::string(value));
    } else if (key.starts_with(kSegmentPrefix)) {
      status = AddSegment(value, parts);
    }
    return status.ok();
  }));
  RETURN_IF_ERROR(status);
  return std::make_unique<Follower>(feed_, std::move(parts).Finish(journal_.revision()));
}

void KnowledgeTable::Report(uint64_t revision, const v1::ReasoningReport& report) {
  const std::lock_guard lock(mutex_);
  const auto awaited = awaited_reports_.find(revision);
  if (awaited != awaited_reports_.end()) awaited->second = report;
}

}  // namespace owlpost::store
