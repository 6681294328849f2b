#include "common/rdf/formats/event_spool.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "common/base/status.h"
#include "common/rdf/formats/sinks.h"

namespace owlpost::rdf {
namespace {

// A record is this header, the terms, the triples and the events. Only this process reads it.
struct RecordHeader {
  size_t terms;
  size_t triples;
  size_t events;
};

// What comes before the bytes of a term, or of an event's id.
struct TextHeader {
  uint32_t size;
  uint32_t detail;  // The term's hash, or the end of the event's triples.
};

void EncodeRecord(const EventBatch& batch, std::string& record) {
  const RecordHeader header = {batch.terms.size(), batch.triples.size(), batch.events.size()};
  size_t size = sizeof header + header.triples * sizeof(Triple) +
                (header.terms + header.events) * sizeof(TextHeader);
  for (TermId id = 1; id <= header.terms; ++id) size += batch.terms[id].bytes().size();
  for (const EventBatch::Event& event : batch.events) size += event.id.size();
  record.resize(size);

  char* out = record.data();
  const auto put = [&out](const void* data, size_t bytes) {
    out = std::copy_n(static_cast<const char*>(data), bytes, out);
  };
  const auto put_text = [&put](std::string_view text, uint32_t detail) {
    const TextHeader before = {static_cast<uint32_t>(text.size()), detail};
    put(&before, sizeof before);
    put(text.data(), text.size());
  };
  put(&header, sizeof header);
  for (TermId id = 1; id <= header.terms; ++id) {
    put_text(batch.terms[id].bytes(), batch.terms.hash(id));
  }
  put(batch.triples.data(), header.triples * sizeof(Triple));
  for (const EventBatch::Event& event : batch.events) put_text(event.id, event.end);
}

// It keeps the memory of `batch`, the ids' included.
void DecodeRecord(const char* in, EventBatch& batch) {
  const auto take = [&in](void* data, size_t bytes) {
    std::copy_n(std::exchange(in, in + bytes), bytes, static_cast<char*>(data));
  };
  TextHeader before = {};
  const auto take_text = [&] {
    take(&before, sizeof before);
    return std::string_view(std::exchange(in, in + before.size), before.size);
  };
  RecordHeader header = {};
  take(&header, sizeof header);
  batch.terms.Clear();
  for (size_t n = 0; n < header.terms; ++n) {
    const Term term = Term::FromBytes(take_text());
    batch.terms.Intern(term, before.detail);
  }
  batch.triples.resize(header.triples);
  take(batch.triples.data(), header.triples * sizeof(Triple));
  batch.events.resize(header.events);
  uint32_t begin = 0;
  for (EventBatch::Event& event : batch.events) {
    event.id = take_text();
    event.end = before.detail;
    event.begin = std::exchange(begin, event.end);
  }
}

// Returns null if there is no place for one.
std::FILE* OpenNamelessFile() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "owlpost-XXXXXX";
  const int descriptor = error ? -1 : mkstemp(path.data());
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

absl::Status SpoolFailed() {
  return absl::ResourceExhaustedError(
      Cat("cannot keep its events in a temporary file: ", std::generic_category().message(errno),
          "; set TMPDIR, or pipe it to standard input"));
}

size_t HashOfId(const std::string& id) { return absl::Hash<std::string>()(id); }

absl::flat_hash_set<size_t> Repeated(std::vector<size_t> hashes) {
  std::ranges::sort(hashes);
  absl::flat_hash_set<size_t> repeated;
  for (size_t n = 1; n < hashes.size(); ++n) {
    if (hashes[n] == hashes[n - 1]) repeated.insert(hashes[n]);
  }
  return repeated;
}

}  // namespace

absl::Status EventSpool::Add(const EventBatch& pieces) {
  for (const EventBatch::Event& piece : pieces.events) id_hashes_.push_back(HashOfId(piece.id));
  EncodeRecord(pieces, record_);
  const size_t size = record_.size();
  if (file_ == nullptr && size > room_) file_.reset(OpenNamelessFile());
  if (file_ == nullptr) {
    room_ -= std::min(room_, size);
    held_.push_back(record_);
    return absl::OkStatus();
  }
  const bool written = std::fwrite(&size, sizeof size, 1, file_.get()) == 1 &&
                       std::fwrite(record_.data(), size, 1, file_.get()) == 1;
  return written ? absl::OkStatus() : SpoolFailed();
}

absl::Status EventSpool::ForEachBatch(EventConsumer visit) {
  if (file_ != nullptr && std::fseek(file_.get(), 0, SEEK_SET) != 0) return SpoolFailed();
  EventBatch batch;
  for (const std::string& record : held_) {
    DecodeRecord(record.data(), batch);
    RETURN_IF_ERROR(visit(batch));
  }
  if (file_ == nullptr) return absl::OkStatus();
  for (size_t size = 0; std::fread(&size, sizeof size, 1, file_.get()) == 1;) {
    record_.resize(size);
    if (std::fread(record_.data(), size, 1, file_.get()) != 1) return SpoolFailed();
    DecodeRecord(record_.data(), batch);
    RETURN_IF_ERROR(visit(batch));
  }
  return std::ferror(file_.get()) == 0 ? absl::OkStatus() : SpoolFailed();
}

absl::Status EventSpool::Replay(const EventOptions& options, EventConsumer consume) {
  const absl::flat_hash_set<size_t> repeated = Repeated(std::move(id_hashes_));
  if (repeated.empty() && dropped_.empty()) return ForEachBatch(consume);

  TermTable gathered_terms;
  absl::flat_hash_map<std::string, std::vector<Triple>> gathered;
  RETURN_IF_ERROR(ForEachBatch([&](const EventBatch& pieces) {
    for (const EventBatch::Event& piece : pieces.events) {
      if (!repeated.contains(HashOfId(piece.id))) continue;
      CopyTriples(pieces.terms, pieces.TriplesOf(piece), gathered_terms, gathered[piece.id]);
    }
    return absl::OkStatus();
  }));

  EventBatch whole;
  RETURN_IF_ERROR(ForEachBatch([&](const EventBatch& pieces) {
    for (const EventBatch::Event& piece : pieces.events) {
      if (dropped_.contains(piece.id)) continue;
      if (!repeated.contains(HashOfId(piece.id))) {
        CopyTriples(pieces.terms, pieces.TriplesOf(piece), whole.terms, whole.triples);
      } else if (const auto first = gathered.extract(piece.id)) {
        CopyTriples(gathered_terms, first.mapped(), whole.terms, whole.triples);
      } else {
        continue;
      }
      EndEventIn(whole, piece.id);
      if (IsFull(whole, options)) RETURN_IF_ERROR(HandOver(whole, consume));
    }
    return absl::OkStatus();
  }));
  return HandOver(whole, consume);
}

}  // namespace owlpost::rdf
