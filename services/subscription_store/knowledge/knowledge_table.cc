#include "services/subscription_store/knowledge/knowledge_table.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/knowledge/classification.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/lexical/text.h"
#include "common/rpc/wire/decode.h"
#include "services/subscription_store/knowledge/statement_encoder.h"
#include "services/subscription_store/knowledge/writer_marks.h"

namespace owlpost::store {
namespace {

using cluster::v1::Statements;

constexpr std::string_view kContextPrefix = "c";
constexpr std::string_view kBlankGraphsPrefix = "o";

absl::Status CheckOptions(const v1::TransactionOptions& options) {
  constexpr size_t kLongestAuthor = 256, kLongestWriter = 64;
  if (options.author().size() > kLongestAuthor) {
    return InvalidArgument("the author's name has over ", kLongestAuthor, " bytes");
  }
  if (std::ranges::any_of(options.author(), [](unsigned char c) { return c < ' ' || c == 127; })) {
    return InvalidArgument("the author's name has a control character");
  }
  if (options.writer().size() > kLongestWriter) {
    return InvalidArgument("the writer's name has over ", kLongestWriter, " bytes");
  }
  return absl::OkStatus();
}

absl::Status RefuseSpecialGraphs(const rdf::Change& change, const rdf::Dictionary& dictionary) {
  for (const auto& [_, graph] : change.added) {
    if (graph != rdf::vocab::kEventGraph && graph != rdf::vocab::kKnowledgeGraph) continue;
    return InvalidArgument("the graph ", rdf::ToNTriples(dictionary[graph]),
                           " has a meaning of its own; write to another");
  }
  return absl::OkStatus();
}

// No message both removes and adds, so that the log can weigh each kind.
std::vector<Statements> EncodeChange(const rdf::Change& change, const std::string& author,
                                     rdf::Dictionary& dictionary) {
  const rdf::TermId author_id = knowledge::InternAuthor(author, dictionary);
  std::vector<Statements> messages;
  StatementEncoder encoder(dictionary);
  for (const rdf::Quad& quad : change.removed) {
    encoder.Remove(quad);
    if (encoder.full() || &quad == &change.removed.back()) messages.push_back(encoder.Take());
  }
  for (const rdf::Quad& quad : change.added) {
    encoder.Add({quad, author_id});
    if (encoder.full() || &quad == &change.added.back()) messages.push_back(encoder.Take());
  }
  return messages;
}

void AddContext(const std::string& url, const std::string& document,
                PartCutter<KnowledgeTable::Part>& parts) {
  v1::Context& context = *parts.RoomFor(document.size()).add_put_contexts();
  context.set_url(url);
  context.set_document(document);
}

std::vector<KnowledgeTable::Part> FinishParts(PartCutter<KnowledgeTable::Part> cutter,
                                              const StatementLog& log) {
  std::vector<KnowledgeTable::Part> parts = std::move(cutter).Finish(log.revision());
  *parts.back().mutable_commit() = log.commit();
  return parts;
}

}  // namespace

absl::StatusOr<std::unique_ptr<KnowledgeTable>> KnowledgeTable::Open(storage::Store& storage,
                                                                     Rollout& rollout,
                                                                     rdf::Dictionary& dictionary,
                                                                     const knowledge::Feed& copy) {
  ASSIGN_OR_RETURN(StatementLog log, StatementLog::Open(storage));
  std::unique_ptr<KnowledgeTable> table(
      new KnowledgeTable(std::move(log), rollout, dictionary, copy));
  RETURN_IF_ERROR(table->ReadRecords());
  return table;
}

KnowledgeTable::KnowledgeTable(StatementLog log, Rollout& rollout, rdf::Dictionary& dictionary,
                               const knowledge::Feed& copy)
    : rollout_(rollout),
      dictionary_(dictionary),
      copy_(copy),
      feed_(rollout, kKnowledge),
      log_(std::move(log)) {
  rollout_.Committed(kKnowledge, log_.revision());
  checkpointing_ = std::jthread([this](const std::stop_token& stop) {
    std::unique_lock writing(writing_);
    const auto is_due = [&] {
      return !stop.stop_requested() && log_.IsWasteful() && Latest().ok();
    };
    // A failure costs only disk, and writers hear of failing storage themselves.
    while (wasteful_.wait(writing, stop, is_due)) Checkpoint(writing, stop).IgnoreError();
  });
}

absl::Status KnowledgeTable::ReadRecords() {
  Edit stored;
  RETURN_IF_ERROR(log_.partition().Scan(storage::KeyRange::WithPrefix(kContextPrefix),
                                        [&](std::string_view key, std::string_view value) {
                                          stored.contexts.emplace(key.substr(kContextPrefix.size()),
                                                                  value);
                                          return true;
                                        }));
  bool parsed = true;
  const auto read_blank_graphs = [&](std::string_view key, std::string_view value) {
    v1::Terms message;
    wire::TermList names;
    parsed = message.ParseFromString(std::string(value)) && names.Read(message).ok();
    const rdf::Term owner = rdf::Term::FromBytes(key.substr(kBlankGraphsPrefix.size()));
    auto& graphs = stored.blank_graphs[owner.empty() ? rdf::kNoTerm : dictionary_.Intern(owner)];
    for (uint32_t n = 1; parsed && n <= names.size(); ++n) {
      graphs.push_back(dictionary_.Intern(names[n]));
    }
    return parsed;
  };
  RETURN_IF_ERROR(
      log_.partition().Scan(storage::KeyRange::WithPrefix(kBlankGraphsPrefix), read_blank_graphs));
  Remember(stored);
  return parsed ? absl::OkStatus() : Damaged("the graphs that blank nodes name");
}

storage::WriteBatch KnowledgeTable::RecordsOf(const Edit& edit) const {
  storage::WriteBatch batch;
  for (const auto& [url, document] : edit.contexts) {
    document ? batch.Put(Cat(kContextPrefix, url), *document)
             : batch.Delete(Cat(kContextPrefix, url));
  }
  for (const auto& [owner, graphs] : edit.blank_graphs) {
    const rdf::Term name = owner == rdf::kNoTerm ? rdf::Term() : dictionary_[owner];
    const std::string key = Cat(kBlankGraphsPrefix, name.bytes());
    v1::Terms names;
    for (const rdf::TermId graph : graphs) wire::AppendTerm(dictionary_[graph], names);
    graphs.empty() ? batch.Delete(key) : batch.Put(key, names.SerializeAsString());
  }
  return batch;
}

void KnowledgeTable::Remember(const Edit& edit) {
  for (const auto& [owner, graphs] : edit.blank_graphs) {
    blank_graphs_.erase(owner);
    if (!graphs.empty()) blank_graphs_.emplace(owner, graphs);
  }
  const std::lock_guard lock(mutex_);
  for (const auto& [url, document] : edit.contexts) {
    contexts_.erase(url);
    if (document) contexts_.emplace(url, *document);
  }
  if (resolver_ == nullptr || !edit.contexts.empty()) {
    resolver_ = std::make_shared<rdf::jsonld::FixedContexts>(contexts_);
  }
}

absl::StatusOr<std::shared_ptr<const knowledge::Revision>> KnowledgeTable::Latest() const {
  std::shared_ptr<const knowledge::Revision> latest = copy_.Latest();
  if (latest->number() == log_.revision()) return latest;
  return absl::UnavailableError("the server is starting or stopping; repeat the call");
}

absl::StatusOr<KnowledgeTable::Committed> KnowledgeTable::Transact(
    const v1::TransactionOptions& options,
    absl::FunctionRef<absl::StatusOr<Edit>(const Basis&)> plan) {
  RETURN_IF_ERROR(CheckOptions(options));
  const std::lock_guard writing(writing_);
  RETURN_IF_ERROR(rollout_.AwaitInForce(kKnowledge, log_.revision()));
  ASSIGN_OR_RETURN(const std::optional<v1::Outcome> earlier,
                   FindEarlierTry(log_.partition(), options));
  if (earlier) return Committed{*earlier};
  if (options.has_expected_revision() && options.expected_revision() != log_.revision()) {
    return absl::AbortedError(Cat("nothing changed: the knowledge is at revision ", log_.revision(),
                                  ", not the expected ", options.expected_revision()));
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<const knowledge::Revision> latest, Latest());
  ASSIGN_OR_RETURN(Edit edit, plan({latest->knowledge.stated, blank_graphs_}));
  RETURN_IF_ERROR(RefuseSpecialGraphs(edit.change, dictionary_));
  edit.drops_classification =
      knowledge::DropStaleClassification(latest->knowledge.stated, dictionary_, edit.change);
  return Commit(options, std::move(edit));
}

absl::StatusOr<KnowledgeTable::Committed> KnowledgeTable::Commit(
    const v1::TransactionOptions& options, Edit edit) {
  cluster::v1::Commit commit;
  commit.set_stamp(RandomNumber());
  commit.set_time_micros(std::max(absl::ToUnixMicros(absl::Now()), log_.commit().time_micros()));
  commit.set_author(options.author());
  v1::Outcome outcome;
  outcome.set_revision(log_.revision() + 1);
  outcome.set_time_micros(commit.time_micros());
  outcome.set_added(edit.change.added.size());
  outcome.set_removed(edit.change.removed.size());
  outcome.set_dropped_classification(edit.drops_classification);

  std::vector<Statements> change =
      EncodeChange(std::exchange(edit.change, {}), options.author(), dictionary_);
  storage::WriteBatch records = RecordsOf(edit);
  MarkWriter(options, outcome, records);
  RETURN_IF_ERROR(log_.Append(change, commit, std::move(records), [&] {
    Remember(edit);
    PartCutter<Part> parts;
    for (Statements& message : change) {
      *parts.RoomFor(message.GetCachedSize()).add_statements() = std::move(message);
    }
    for (const auto& [url, document] : edit.contexts) {
      document ? AddContext(url, *document, parts) : parts.RoomFor(0).add_deleted_contexts(url);
    }
    for (Part& part : FinishParts(std::move(parts), log_)) feed_.Publish(std::move(part));
    rollout_.Committed(kKnowledge, log_.revision());
  }));
  RETURN_IF_ERROR(rollout_.AwaitInForce(kKnowledge, log_.revision()));
  if (log_.IsWasteful()) wasteful_.notify_one();
  const std::lock_guard lock(mutex_);
  return Committed{std::move(outcome), std::move(report_)};
}

absl::Status KnowledgeTable::Checkpoint(std::unique_lock<std::mutex>& writing,
                                        const std::stop_token& stop) {
  ASSIGN_OR_RETURN(std::shared_ptr<const knowledge::Revision> latest, Latest());
  ASSIGN_OR_RETURN(StatementLog::Checkpoint checkpoint, log_.BeginCheckpoint());
  writing.unlock();
  const absl::Status written = log_.WriteCheckpoint(*latest, dictionary_, stop, checkpoint);
  latest = nullptr;
  writing.lock();
  RETURN_IF_ERROR(written);
  storage::WriteBatch records;
  RETURN_IF_ERROR(ExpireWriters(log_.partition(), log_.commit().time_micros(), records));
  return log_.FinishCheckpoint(checkpoint, std::move(records));
}

absl::Status KnowledgeTable::PutContext(const v1::Context& context) {
  if (context.url().empty()) return InvalidArgument("a context needs a URL");
  RETURN_IF_ERROR(rdf::jsonld::CheckContextDocument(context.url(), context.document()));
  const auto put = [&](const Basis&) {
    return Edit{.contexts = {{context.url(), context.document()}}};
  };
  return Transact({}, put).status();
}

absl::Status KnowledgeTable::DeleteContext(const std::string& url) {
  const auto erase = [&](const Basis&) -> absl::StatusOr<Edit> {
    RETURN_IF_ERROR(GetContext(url).status());
    return Edit{.contexts = {{url, std::nullopt}}};
  };
  return Transact({}, erase).status();
}

absl::StatusOr<v1::Context> KnowledgeTable::GetContext(const std::string& url) const {
  const std::lock_guard lock(mutex_);
  const auto found = contexts_.find(url);
  if (found == contexts_.end()) {
    return absl::NotFoundError(Cat("no context is registered as '", rdf::Excerpt(url), "'"));
  }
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
  return resolver_;
}

absl::StatusOr<std::unique_ptr<KnowledgeTable::Follower>> KnowledgeTable::Follow() {
  const std::lock_guard writing(writing_);
  PartCutter<Part> parts;
  RETURN_IF_ERROR(log_.Read([&](Statements& message, size_t bytes) {
    *parts.RoomFor(bytes).add_statements() = std::move(message);
  }));
  for (const auto& [url, document] : contexts_) AddContext(url, document, parts);
  return std::make_unique<Follower>(feed_, FinishParts(std::move(parts), log_));
}

void KnowledgeTable::Report(const v1::ReasoningReport& report) {
  const std::lock_guard lock(mutex_);
  report_ = report;
}

}  // namespace owlpost::store
