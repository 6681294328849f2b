#pragma once

// A block holds the notifications of many inboxes that were written together, each event once. In
// varints and length-prefixed bytes:
//
//   body       events, and entries: the offset of an event, then an encoded Result
//   directory  for each inbox, by uid: its name, uid, first sequence, count, and entries' offsets
//   trailer    the size of the body, in 8 bytes

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace owlpost::notifier {

// A stored block, ready to read. It never changes.
class Block {
 public:
  // One inbox's notifications, which have consecutive sequences.
  struct Section {
    uint64_t last_sequence() const { return first_sequence + count - 1; }

    std::string_view inbox;
    uint64_t uid;
    uint64_t first_sequence;
    uint32_t count;
    uint32_t first_offset;  // In `offsets_`.
  };

  struct Entry {
    std::string_view event;  // Entries that share an event share this very view.
    std::string_view result;
  };

  explicit Block(std::string bytes);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // If it is false, the block has no sections.
  bool well_formed() const { return !sections_.empty(); }

  const std::string& bytes() const { return bytes_; }
  const std::vector<Section>& sections() const { return sections_; }

  // Null if the inbox has nothing here.
  const Section* Find(uint64_t uid) const;

  // Offsets grow in the order in which the notifications were added.
  uint32_t OffsetOf(const Section& section, uint64_t sequence) const {
    return offsets_[section.first_offset + (sequence - section.first_sequence)];
  }
  Entry EntryAt(uint32_t offset) const;

 private:
  bool ReadDirectory();

  const std::string bytes_;
  std::string_view body_;
  std::vector<Section> sections_;
  std::vector<uint32_t> offsets_;
};

class BlockBuilder {
 public:
  // Returns the section's number, from 0. `inbox` must last until Finish().
  uint32_t AddSection(std::string_view inbox, uint64_t uid, uint64_t first_sequence);

  void AddEvent(std::string_view event);

  // Adds the section's next notification, which is about the last event added.
  void AddEntry(uint32_t section, std::string_view result);

  size_t size() const { return body_.size(); }

  // Returns the block, and starts an empty one.
  std::string Finish();

 private:
  struct Placement {
    uint32_t section;
    uint32_t offset;
  };

  std::string body_;
  size_t event_offset_ = 0;
  std::vector<Block::Section> sections_;
  std::vector<Placement> placements_;
};

}  // namespace owlpost::notifier
