#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common/rdf/formats/reader.h"

namespace owlpost::rdf {

// Keeps a file's events back until its end, because any graph may turn out to go on further down.
//
// What is over `most_held_bytes` goes to a nameless temporary file, so memory grows by only 8 bytes
// for each event, and by the statements of those graphs that really are in several pieces.
class EventSpool {
 public:
  explicit EventSpool(size_t most_held_bytes = size_t{16} << 20) : room_(most_held_bytes) {}

  // Events with the same id, here or in other calls, are pieces of one event.
  absl::Status Add(const EventBatch& pieces);

  // Leaves out all the pieces of an event.
  void Drop(std::string id) { dropped_.insert(std::move(id)); }

  // Hands over the whole events, in the order of their first pieces. Call it once.
  absl::Status Replay(const EventOptions& options, EventConsumer consume);

 private:
  absl::Status ForEachBatch(EventConsumer visit);

  size_t room_;
  std::vector<std::string> held_;  // Encoded batches. Those in the file come after them.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string record_;
  std::vector<size_t> id_hashes_;
  absl::flat_hash_set<std::string> dropped_;
};

}  // namespace owlpost::rdf
