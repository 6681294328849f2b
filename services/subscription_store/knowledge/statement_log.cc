#include "services/subscription_store/knowledge/statement_log.h"

#include <utility>

#include "common/base/status.h"
#include "common/storage/keys.h"
#include "services/subscription_store/knowledge/statement_encoder.h"

namespace owlpost::store {
namespace {

using cluster::v1::Statements;

constexpr std::string_view kHeadKey = "H";
constexpr std::string_view kCheckpointRevisionKey = "B";
constexpr char kCheckpointParts = 'S';
constexpr char kChangeParts = 'T';

constexpr size_t kWriteBytes = size_t{8} << 20;
constexpr size_t kToleratedWaste = size_t{4} << 20;
constexpr size_t kRecordOverhead = 64;

// A smaller part repeats terms that a checkpoint would list once.
constexpr size_t kCompactPartBytes = size_t{256} << 10;

std::string PartKey(char kind, uint64_t revision, uint64_t number = 0) {
  std::string key(1, kind);
  storage::AppendOrdered(revision, key);
  storage::AppendOrdered(number, key);
  return key;
}

// The parts of the revisions from `first` up to, but not including, `end`.
storage::KeyRange PartsOf(char kind, uint64_t first, uint64_t end = UINT64_MAX) {
  return {PartKey(kind, first), PartKey(kind, end)};
}

// `numbers` has `width` for each statement, and the first four are its terms.
uint64_t WeightOf(const google::protobuf::RepeatedField<uint32_t>& numbers, int width,
                  const v1::Terms& terms) {
  constexpr uint64_t kBytesOfNumbers = 8;
  uint64_t weight = 0;
  for (int first = 0; first < numbers.size(); first += width) {
    for (int at = first; at < first + 4; ++at) {
      weight +=
          kBytesOfNumbers + (numbers[at] == 0 ? 0 : terms.sizes(static_cast<int>(numbers[at]) - 1));
    }
  }
  return weight;
}

// Stores the parts of one revision, a few to a write, and leaves the last few in `batch`.
struct PartWriter {
  // Returns the part's size.
  absl::StatusOr<size_t> Add(const Statements& part) {
    if (unwritten >= kWriteBytes) {
      RETURN_IF_ERROR(journal.Stage(std::exchange(batch, {})));
      unwritten = 0;
    }
    std::string bytes = part.SerializeAsString();
    const size_t size = bytes.size();
    batch.Put(PartKey(kind, revision, parts++), std::move(bytes));
    unwritten += size;
    return size;
  }

  const Journal& journal;
  char kind;
  uint64_t revision;
  storage::WriteBatch batch;
  uint64_t parts = 0;
  size_t unwritten = 0;
};

}  // namespace

std::string StatementLog::Head::Encode() const {
  std::string encoded;
  storage::AppendOrdered(bytes, encoded);
  storage::AppendOrdered(waste, encoded);
  storage::AppendOrdered(weight, encoded);
  commit.AppendToString(&encoded);
  return encoded;
}

absl::StatusOr<StatementLog> StatementLog::Open(storage::Store& storage) {
  ASSIGN_OR_RETURN(Journal journal, Journal::Open(storage, "knowledge"));
  StatementLog log(std::move(journal));
  if (log.revision() == 0) return log;
  ASSIGN_OR_RETURN(const std::optional<std::string> head, log.partition().Get(kHeadKey));
  constexpr size_t kNumber = storage::kOrderedNumberSize;
  if (!head || head->size() < 3 * kNumber ||
      !log.head_.commit.ParseFromString(head->substr(3 * kNumber))) {
    return Damaged("the knowledge's last transaction");
  }
  log.head_.bytes = storage::ReadOrdered(*head);
  log.head_.waste = storage::ReadOrdered(head->substr(kNumber));
  log.head_.weight = storage::ReadOrdered(head->substr(2 * kNumber));
  return log;
}

absl::Status StatementLog::Append(const std::vector<Statements>& change,
                                  const cluster::v1::Commit& commit, storage::WriteBatch records,
                                  absl::FunctionRef<void()> landed) {
  // If it is unknown whether the last write landed, its parts must not be taken for leftovers.
  RETURN_IF_ERROR(journal_.broken());
  PartWriter writer{journal_, kChangeParts, revision() + 1};
  if (std::exchange(may_have_leftovers_, true)) {
    writer.batch.DropRange(PartsOf(kChangeParts, writer.revision));
  }
  Head head = {head_.bytes + kRecordOverhead, head_.waste + kRecordOverhead, head_.weight, commit};
  for (const Statements& part : change) {
    ASSIGN_OR_RETURN(const size_t size, writer.Add(part));
    head.bytes += size;
    head.weight += WeightOf(part.added(), 5, part.terms());
    head.weight -= WeightOf(part.removed(), 4, part.terms());
    if (!part.removed().empty()) {
      head.waste += 2 * size;  // The part that added them is as useless.
    } else if (size < kCompactPartBytes) {
      head.waste += size;
    }
  }
  writer.batch.Append(std::move(records));
  writer.batch.Put(std::string(kHeadKey), head.Encode());
  return journal_.Write(std::move(writer.batch), writer.revision, [&] {
    head_ = std::move(head);
    may_have_leftovers_ = false;
    landed();
  });
}

absl::Status StatementLog::Read(absl::FunctionRef<void(Statements&, size_t)> visit) const {
  ASSIGN_OR_RETURN(const uint64_t base, CheckpointRevision());
  bool parsed = true;
  const auto read_part = [&](std::string_view, std::string_view bytes) {
    Statements part;
    parsed = parsed && part.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    if (parsed) visit(part, bytes.size());
    return parsed;
  };
  RETURN_IF_ERROR(partition().Scan(PartsOf(kCheckpointParts, base, base + 1), read_part));
  RETURN_IF_ERROR(partition().Scan(PartsOf(kChangeParts, base + 1, revision() + 1), read_part));
  return parsed ? absl::OkStatus() : Damaged("the knowledge");
}

absl::StatusOr<uint64_t> StatementLog::CheckpointRevision() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> base, partition().Get(kCheckpointRevisionKey));
  return base ? storage::ReadOrdered(*base) : 0;
}

bool StatementLog::IsWasteful() const {
  // The waste is too low if statements shared more terms when they went than when they came.
  return (2 * head_.waste > head_.bytes || head_.bytes > 2 * head_.weight) &&
         head_.bytes > bytes_at_last_try_ + kToleratedWaste;
}

absl::StatusOr<StatementLog::Checkpoint> StatementLog::BeginCheckpoint() {
  bytes_at_last_try_ = head_.bytes;
  // Storage has the last word, as a FinishCheckpoint() that failed may have landed.
  ASSIGN_OR_RETURN(const uint64_t base, CheckpointRevision());
  if (base >= revision()) return absl::AlreadyExistsError("the revision has a checkpoint");
  storage::WriteBatch unfinished;
  unfinished.DropRange(PartsOf(kCheckpointParts, base + 1));
  RETURN_IF_ERROR(journal_.Stage(unfinished));
  return Checkpoint{revision(), head_.bytes, head_.waste};
}

absl::Status StatementLog::WriteCheckpoint(const knowledge::Revision& revision,
                                           const rdf::Dictionary& dictionary,
                                           const std::stop_token& stop,
                                           Checkpoint& checkpoint) const {
  CHECK_INVARIANT(revision.number() == checkpoint.revision);
  PartWriter writer{journal_, kCheckpointParts, checkpoint.revision};
  StatementEncoder encoder(dictionary);
  const auto write_part = [&]() -> absl::Status {
    if (stop.stop_requested()) return absl::CancelledError("the server is stopping");
    ASSIGN_OR_RETURN(const size_t size, writer.Add(encoder.Take()));
    checkpoint.bytes += size;
    return absl::OkStatus();
  };
  absl::Status status;
  revision.knowledge.stated.ForEach([&](const rdf::Quad& quad) {
    encoder.Add({quad, revision.authors.Of(quad)});
    if (encoder.full()) status = write_part();
    return status.ok();
  });
  RETURN_IF_ERROR(status);
  RETURN_IF_ERROR(write_part());
  return journal_.Stage(writer.batch);
}

absl::Status StatementLog::FinishCheckpoint(const Checkpoint& checkpoint,
                                            storage::WriteBatch records) {
  RETURN_IF_ERROR(journal_.broken());
  const Head head = {head_.bytes - checkpoint.replaced_bytes + checkpoint.bytes,
                     head_.waste - checkpoint.replaced_waste, head_.weight, head_.commit};
  std::string base;
  storage::AppendOrdered(checkpoint.revision, base);
  records.Put(std::string(kCheckpointRevisionKey), std::move(base));
  records.Put(std::string(kHeadKey), head.Encode());
  const uint64_t half = checkpoint.replaced_bytes / 2;  // Only the sum matters.
  records.DropRange(PartsOf(kCheckpointParts, 0, checkpoint.revision), half);
  records.DropRange(PartsOf(kChangeParts, 0, checkpoint.revision + 1), half);
  RETURN_IF_ERROR(journal_.Stage(records));
  head_ = head;
  bytes_at_last_try_ = checkpoint.bytes;
  return absl::OkStatus();
}

}  // namespace owlpost::store
