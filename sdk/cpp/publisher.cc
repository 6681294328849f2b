#include "sdk/cpp/publisher.h"

#include <algorithm>
#include <mutex>

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"
#include "common/rpc/channel.h"
#include "common/rpc/wire/encode.h"
#include "sdk/cpp/internal/convert.h"
#include "sdk/cpp/internal/publish_stream.h"

namespace owlpost::client {
namespace {

// Single events are sent at once while fewer publications than this are on their way. Otherwise
// they gather until a receipt comes or a batch is full.
constexpr size_t kBusyPublications = 2;
constexpr size_t kFullEvents = 256;
constexpr size_t kFullBytes = 1 << 20;

constexpr size_t kLargestEvent = rpc::kLargestRequest - (1 << 20);

// More than the encoding adds to each term.
constexpr size_t kTermOverhead = 10;

}  // namespace

class Publisher::State {
 public:
  State(std::shared_ptr<const Connection> connection,
        std::function<void(const EventReport&)> on_report)
      : on_report_(std::move(on_report)),
        stream_(std::move(connection), [this](const v1::Receipt& receipt) { Take(receipt); }) {}

  ~State() { Flush().IgnoreError(); }

  absl::Status Publish(std::string_view id, absl::Span<const rdf::Term> triples) {
    RETURN_IF_ERROR(stream_.AwaitRoom());
    if (triples.size() % 3 != 0 || std::ranges::any_of(triples, &rdf::Term::empty)) {
      return Refuse(id, InvalidArgument("each triple needs three terms"));
    }
    size_t bytes = id.size();
    for (const rdf::Term term : triples) bytes += term.bytes().size() + kTermOverhead;
    if (const absl::Status status = CheckEvent(id, bytes); !status.ok()) return Refuse(id, status);

    const std::lock_guard lock(mutex_);
    if (!documents_.empty() || gathered_bytes_ + bytes > kFullBytes) SendGathered();
    const auto begin = static_cast<uint32_t>(events_.triples.size());
    for (size_t i = 0; i < triples.size(); i += 3) {
      events_.triples.push_back({events_.terms.Intern(triples[i]),
                                 events_.terms.Intern(triples[i + 1]),
                                 events_.terms.Intern(triples[i + 2])});
    }
    events_.events.push_back(
        {std::string(id), begin, static_cast<uint32_t>(events_.triples.size())});
    Gathered(bytes);
    return absl::OkStatus();
  }

  absl::Status Publish(Document document) {
    RETURN_IF_ERROR(stream_.AwaitRoom());
    const size_t bytes = document.id.size() + document.content.size() + document.base.size() +
                         document.context_url.size();
    absl::Status status = CheckEvent(document.id, bytes);
    if (!rdf::IsUtf8(document.base) || !rdf::IsUtf8(document.context_url)) {
      status = InvalidArgument("its base or its context's URL is not UTF-8");
    }
    if (!status.ok()) return Refuse(document.id, status);

    const std::lock_guard lock(mutex_);
    if (gathered_bytes_ + bytes > kFullBytes) SendGathered();
    documents_.push_back(std::move(document));
    Gathered(bytes);
    return absl::OkStatus();
  }

  absl::Status Publish(const rdf::EventBatch& batch) {
    RETURN_IF_ERROR(stream_.AwaitRoom());
    if (batch.events.empty()) return absl::OkStatus();
    v1::Publication publication;
    wire::Encode(batch, *publication.mutable_events());
    if (publication.ByteSizeLong() > 4 * kFullBytes ||
        !std::ranges::all_of(batch.events, rdf::IsUtf8, &rdf::EventBatch::Event::id)) {
      return PublishSingly(batch);
    }
    const std::lock_guard lock(mutex_);
    SendGathered();
    stream_.Send(std::move(publication));
    return absl::OkStatus();
  }

  absl::Status Flush() {
    {
      const std::lock_guard lock(mutex_);
      SendGathered();
    }
    return stream_.Flush();
  }

  Totals totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
  }

 private:
  // What would fail the whole request, if it were left to the server.
  static absl::Status CheckEvent(std::string_view id, size_t bytes) {
    if (!rdf::IsUtf8(id)) return InvalidArgument("its id is not UTF-8");
    if (bytes <= kLargestEvent) return absl::OkStatus();
    return absl::ResourceExhaustedError(Cat("it is over ", kLargestEvent >> 20, " MiB"));
  }

  absl::Status PublishSingly(const rdf::EventBatch& batch) {
    std::vector<rdf::Term> terms;
    for (const rdf::EventBatch::Event& event : batch.events) {
      terms.clear();
      for (const auto& [s, p, o] : batch.TriplesOf(event)) {
        terms.insert(terms.end(), {batch.terms[s], batch.terms[p], batch.terms[o]});
      }
      RETURN_IF_ERROR(Publish(event.id, terms));
    }
    return absl::OkStatus();
  }

  void Gathered(size_t bytes) {
    gathered_bytes_ += bytes;
    if (events_.events.size() + documents_.size() >= kFullEvents ||
        stream_.unanswered() < kBusyPublications) {
      SendGathered();
    }
  }

  void SendGathered() {
    if (events_.events.empty() && documents_.empty()) return;
    v1::Publication publication;
    if (!events_.events.empty()) wire::Encode(events_, *publication.mutable_events());
    for (Document& document : documents_) {
      ToProto(std::move(document), *publication.add_documents());
    }
    stream_.Send(std::move(publication));
    events_.terms.Clear();
    events_.triples.clear();
    events_.events.clear();
    documents_.clear();
    gathered_bytes_ = 0;
  }

  absl::Status Refuse(std::string_view id, absl::Status why) {
    Report({.id = std::string(id), .status = std::move(why)});
    const std::lock_guard lock(mutex_);
    ++totals_.failed;
    return absl::OkStatus();
  }

  void Report(const EventReport& report) {
    const std::lock_guard lock(report_mutex_);
    if (on_report_) on_report_(report);
  }

  void Take(const v1::Receipt& receipt) {
    uint64_t failed = 0;
    for (const v1::EventReport& report : receipt.reports()) {
      failed += report.code() != 0;
      Report({report.id(),
              absl::Status(static_cast<absl::StatusCode>(report.code()), report.error()),
              FromProto(report.contradictions()), FromProto(report.warnings())});
    }
    const std::lock_guard lock(mutex_);
    totals_.events += receipt.events() - failed;
    totals_.failed += failed;
    totals_.notifications += receipt.notifications();
    if (stream_.unanswered() < kBusyPublications) SendGathered();
  }

  std::mutex report_mutex_;
  const std::function<void(const EventReport&)> on_report_;

  mutable std::mutex mutex_;
  rdf::EventBatch events_;  // These two are gathered, and not yet sent. The events come first.
  std::vector<Document> documents_;
  size_t gathered_bytes_ = 0;
  Totals totals_;

  PublishStream stream_;  // Last, so that its threads end before the rest is destroyed.
};

Publisher::Publisher(std::shared_ptr<const Connection> connection,
                     std::function<void(const EventReport&)> on_report)
    : state_(std::make_unique<State>(std::move(connection), std::move(on_report))) {}
Publisher::Publisher(Publisher&&) noexcept = default;
Publisher& Publisher::operator=(Publisher&&) noexcept = default;
Publisher::~Publisher() = default;

absl::Status Publisher::Publish(std::string_view id, absl::Span<const rdf::Term> triples) {
  return state_->Publish(id, triples);
}
absl::Status Publisher::Publish(Document document) { return state_->Publish(std::move(document)); }
absl::Status Publisher::Publish(const rdf::EventBatch& batch) { return state_->Publish(batch); }
absl::Status Publisher::Flush() { return state_->Flush(); }
Publisher::Totals Publisher::totals() const { return state_->totals(); }

}  // namespace owlpost::client
