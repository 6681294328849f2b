#include "services/notifier/core/block.h"

#include <algorithm>

#include "common/notification/wire.h"
#include "common/storage/keys.h"

namespace owlpost::notifier {

Block::Block(std::string bytes) : bytes_(std::move(bytes)) {
  if (!ReadDirectory()) sections_.clear();
}

bool Block::ReadDirectory() {
  if (bytes_.size() < storage::kOrderedNumberSize) return false;
  const std::string_view all = bytes_;
  const size_t trailer = all.size() - storage::kOrderedNumberSize;
  const uint64_t body_size = storage::ReadOrdered(all.substr(trailer));
  if (body_size > trailer) return false;
  body_ = all.substr(0, body_size);
  wire::Reader in(all.substr(body_size, trailer - body_size));
  while (!in.done()) {
    Section& section = sections_.emplace_back();
    section.inbox = in.Bytes();
    section.uid = in.Number();
    section.first_sequence = in.Number();
    section.count = in.Number();
    section.first_offset = offsets_.size();
    for (uint32_t i = 0; i < section.count; ++i) {
      offsets_.push_back(in.Number());
      if (!in.ok() || offsets_.back() >= body_size) return false;
    }
  }
  return in.ok();
}

const Block::Section* Block::Find(uint64_t uid) const {
  const auto it = std::ranges::lower_bound(sections_, uid, {}, &Section::uid);
  return it != sections_.end() && it->uid == uid ? &*it : nullptr;
}

Block::Entry Block::EntryAt(uint32_t offset) const {
  wire::Reader in(body_.substr(offset));
  const uint64_t event_offset = std::min<uint64_t>(in.Number(), offset);
  return {wire::Reader(body_.substr(event_offset)).Bytes(), in.Bytes()};
}

uint32_t BlockBuilder::AddSection(std::string_view inbox, uint64_t uid, uint64_t first_sequence) {
  sections_.push_back({inbox, uid, first_sequence, 0, 0});
  return sections_.size() - 1;
}

void BlockBuilder::AddEvent(std::string_view event) {
  event_offset_ = body_.size();
  wire::AppendBytes(event, body_);
}

void BlockBuilder::AddEntry(uint32_t section, std::string_view result) {
  ++sections_[section].count;
  placements_.push_back({section, static_cast<uint32_t>(body_.size())});
  wire::AppendNumber(event_offset_, body_);
  wire::AppendBytes(result, body_);
}

std::string BlockBuilder::Finish() {
  // A counting sort, which leaves each `first_offset` at the start of its section's offsets.
  uint32_t end = 0;
  for (Block::Section& section : sections_) section.first_offset = end += section.count;
  std::vector<uint32_t> offsets(end);
  for (size_t i = placements_.size(); i-- > 0;) {
    offsets[--sections_[placements_[i].section].first_offset] = placements_[i].offset;
  }
  std::ranges::sort(sections_, {}, &Block::Section::uid);

  const size_t body_size = body_.size();
  for (const Block::Section& section : sections_) {
    wire::AppendBytes(section.inbox, body_);
    wire::AppendNumber(section.uid, body_);
    wire::AppendNumber(section.first_sequence, body_);
    wire::AppendNumber(section.count, body_);
    for (uint32_t i = 0; i < section.count; ++i) {
      wire::AppendNumber(offsets[section.first_offset + i], body_);
    }
  }
  storage::AppendOrdered(body_size, body_);
  std::string block = body_;  // A copy fits exactly, and leaves the memory here for the next block.
  body_.clear();
  sections_.clear();
  placements_.clear();
  return block;
}

}  // namespace owlpost::notifier
