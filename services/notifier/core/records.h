#pragma once

// The keys and values of a partition of inboxes. docs/delivery.md tells how they work together.
//
//   A number            acknowledgements since the checkpoint: name, uid and sequence of each
//   B block id          a block (block.h)
//   I inbox name        uid, last sequence, acknowledged, last sequence in a page
//   M                   next block id, first recent block id, next uid
//   P publisher id      highest sequence, when it was stored
//   R block id          how many inboxes still need the block, and its size, unless it is recent
//   X uid, sequence     a page: the inbox's extents that end with that sequence

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/storage/storage.h"

namespace owlpost::notifier {

inline constexpr uint32_t kStoredFormat = 1;

inline constexpr std::string_view kAcknowledgementsPrefix = "A";
inline constexpr std::string_view kBlockPrefix = "B";
inline constexpr std::string_view kInboxPrefix = "I";
inline constexpr std::string_view kCountersKey = "M";
inline constexpr std::string_view kPublisherPrefix = "P";

std::string AcknowledgementsKey(uint64_t number);
std::string BlockKey(uint64_t block);
std::string ReferencesKey(uint64_t block);
std::string PageKey(uint64_t uid, uint64_t last_sequence);

// The inbox's pages that reach `sequence` or beyond.
storage::KeyRange PagesFrom(uint64_t uid, uint64_t sequence);

std::string EncodeNumbers(std::initializer_list<uint64_t> numbers);

// Ignores what follows the numbers, so that a record can grow within a format.
absl::Status DecodeNumbers(std::string_view bytes, std::initializer_list<uint64_t*> numbers);

// An inbox's notifications in one block. They follow those of its extent before.
struct Extent {
  uint64_t block = 0;
  uint64_t last_sequence = 0;
};

std::string EncodePage(const std::vector<Extent>& extents);
absl::Status DecodePage(std::string_view bytes, std::vector<Extent>& extents);

absl::Status Damaged(std::string_view what);

}  // namespace owlpost::notifier
