#include "common/notification/codec.h"

#include "common/notification/wire.h"

namespace owlpost::notification {
namespace {

using wire::AppendField;
using wire::BytesTag;
using wire::NumberTag;

constexpr uint32_t kBatchEvent = BytesTag(1);
constexpr uint32_t kBatchNotification = BytesTag(2);

constexpr uint32_t kEventId = BytesTag(1);
constexpr uint32_t kKnowledgeRevision = NumberTag(2);
constexpr uint32_t kSubscriptionRevision = NumberTag(3);
constexpr uint32_t kAcceptedMicros = NumberTag(4);
constexpr uint32_t kPayload = BytesTag(5);

constexpr uint32_t kInbox = NumberTag(1);
constexpr uint32_t kSequence = NumberTag(2);
constexpr uint32_t kEventIndex = NumberTag(3);
constexpr uint32_t kSubscription = BytesTag(4);
constexpr uint32_t kForm = NumberTag(5);
constexpr uint32_t kVariable = BytesTag(6);
constexpr uint32_t kRows = NumberTag(7);
constexpr uint32_t kCell = BytesTag(8);
constexpr uint32_t kGraph = BytesTag(9);
constexpr uint32_t kCut = NumberTag(10);

void AppendTriples(uint32_t tag, absl::Span<const rdf::Term> terms, std::string& out) {
  for (size_t i = 0; i < terms.size(); ++i) {
    const bool repeats = i >= 3 && terms[i] == terms[i - 3];
    AppendField(tag, repeats ? std::string_view() : terms[i].bytes(), out);
  }
}

size_t NumberFieldSize(uint64_t number) { return number == 0 ? 0 : 1 + wire::NumberSize(number); }

template <typename T>
absl::Span<const T> Slice(const std::vector<T>& all, size_t begin, size_t end) {
  return {all.data() + begin, end - begin};
}

}  // namespace

void Encode(const Event& event, std::string& out) {
  AppendField(kEventId, event.id, out);
  AppendField(kKnowledgeRevision, event.knowledge_revision, out);
  AppendField(kSubscriptionRevision, event.subscription_revision, out);
  AppendField(kAcceptedMicros, static_cast<uint64_t>(event.accepted_micros), out);
  AppendTriples(kPayload, event.payload, out);
}

void Encode(const Result& result, std::string& out) {
  AppendField(kSubscription, result.subscription, out);
  AppendField(kForm, static_cast<uint64_t>(result.form), out);
  for (const std::string_view variable : result.variables) AppendField(kVariable, variable, out);
  AppendField(kRows, result.rows, out);
  for (const rdf::Term cell : result.cells) AppendField(kCell, cell.bytes(), out);
  AppendTriples(kGraph, result.graph, out);
  AppendField(kCut, static_cast<uint64_t>(result.cut), out);
}

uint32_t BatchEncoder::AddEvent(std::string_view event) {
  AppendField(kBatchEvent, event, bytes_);
  return events_++;
}

void BatchEncoder::AddNotification(uint32_t inbox, uint64_t sequence, uint32_t event,
                                   std::string_view result) {
  wire::AppendNumber(kBatchNotification, bytes_);
  wire::AppendNumber(
      NumberFieldSize(inbox) + NumberFieldSize(sequence) + NumberFieldSize(event) + result.size(),
      bytes_);
  AppendField(kInbox, inbox, bytes_);
  AppendField(kSequence, sequence, bytes_);
  AppendField(kEventIndex, event, bytes_);
  bytes_.append(result);
}

void BatchEncoder::Clear() {
  bytes_.clear();
  events_ = 0;
}

absl::Status BatchDecoder::Decode(std::string_view batch) {
  notifications_.clear();
  ends_.clear();
  events_.clear();
  payload_ends_.clear();
  variables_.clear();
  cells_.clear();
  graphs_.clear();
  payloads_.clear();
  wire::Reader in(batch);
  bool ok = true;
  while (ok && !in.done()) {
    const uint64_t tag = in.Number();
    if (tag == kBatchEvent) {
      ok = DecodeEvent(in.Bytes());
    } else if (tag == kBatchNotification) {
      ok = DecodeNotification(in.Bytes());
    } else {
      in.Skip(tag);
    }
  }
  if (ok && in.ok() && LinkSpans()) return absl::OkStatus();
  notifications_.clear();
  return absl::DataLossError("a batch of notifications is malformed");
}

bool BatchDecoder::DecodeEvent(std::string_view bytes) {
  Event& event = events_.emplace_back();
  const size_t first = payloads_.size();
  wire::Reader in(bytes);
  while (!in.done()) {
    switch (const uint64_t tag = in.Number()) {
      case kEventId:
        event.id = in.Bytes();
        break;
      case kKnowledgeRevision:
        event.knowledge_revision = in.Number();
        break;
      case kSubscriptionRevision:
        event.subscription_revision = in.Number();
        break;
      case kAcceptedMicros:
        event.accepted_micros = static_cast<int64_t>(in.Number());
        break;
      case kPayload:
        if (!AddTripleTerm(in.Bytes(), payloads_, first)) return false;
        break;
      default:
        in.Skip(tag);
    }
  }
  payload_ends_.push_back(payloads_.size());
  return in.ok() && payloads_.size() % 3 == 0;
}

bool BatchDecoder::DecodeNotification(std::string_view bytes) {
  Notification& notification = notifications_.emplace_back();
  const size_t first_graph_term = graphs_.size();
  uint64_t event = 0;
  wire::Reader in(bytes);
  while (!in.done()) {
    switch (const uint64_t tag = in.Number()) {
      case kInbox:
        notification.inbox = in.Number();
        break;
      case kSequence:
        notification.sequence = in.Number();
        break;
      case kEventIndex:
        event = in.Number();
        break;
      case kSubscription:
        notification.result.subscription = in.Bytes();
        break;
      case kForm:
        notification.result.form = static_cast<Form>(in.Number());
        break;
      case kVariable:
        variables_.push_back(in.Bytes());
        break;
      case kRows:
        notification.result.rows = static_cast<uint32_t>(in.Number());
        break;
      case kCell:
        cells_.push_back(rdf::Term::FromBytes(in.Bytes()));
        break;
      case kGraph:
        if (!AddTripleTerm(in.Bytes(), graphs_, first_graph_term)) return false;
        break;
      case kCut:
        notification.result.cut = static_cast<Cut>(in.Number());
        break;
      default:
        in.Skip(tag);
    }
  }
  ends_.push_back({variables_.size(), cells_.size(), graphs_.size(), event});
  return in.ok() && graphs_.size() % 3 == 0;
}

bool BatchDecoder::AddTripleTerm(std::string_view bytes, std::vector<rdf::Term>& terms,
                                 size_t first) {
  if (bytes.empty() && terms.size() < first + 3) return false;
  terms.push_back(bytes.empty() ? terms[terms.size() - 3] : rdf::Term::FromBytes(bytes));
  return true;
}

// The arrays move as they grow, so the spans into them are made last.
bool BatchDecoder::LinkSpans() {
  for (size_t i = 0; i < events_.size(); ++i) {
    events_[i].payload = Slice(payloads_, i == 0 ? 0 : payload_ends_[i - 1], payload_ends_[i]);
  }
  Ends begins{};
  for (size_t i = 0; i < notifications_.size(); ++i) {
    const Ends& ends = ends_[i];
    Result& result = notifications_[i].result;
    result.variables = Slice(variables_, begins.variables, ends.variables);
    result.cells = Slice(cells_, begins.cells, ends.cells);
    result.graph = Slice(graphs_, begins.graph, ends.graph);
    if (ends.event >= events_.size()) return false;
    if (result.cells.size() != result.rows * result.variables.size()) return false;
    notifications_[i].event = events_[ends.event];
    begins = ends;
  }
  return true;
}

}  // namespace owlpost::notification
