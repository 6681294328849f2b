#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace owlpost {

// Hands out unaligned bytes that stay in place until Clear(), even if the arena is moved.
class Arena {
 public:
  char* Allocate(size_t size) {
    if (blocks_.empty() || size > block_size_ - used_) AddBlock(size);
    used_ += size;
    return blocks_.back().get() + used_ - size;
  }

  std::string_view Copy(std::string_view text) {
    char* copy = Allocate(text.size());
    std::copy_n(text.data(), text.size(), copy);
    return {copy, text.size()};
  }

  // Keeps the last block, so that an arena in steady use stops allocating.
  void Clear() {
    const size_t kept = block_size_ <= kLargestBlock && !blocks_.empty() ? 1 : 0;
    blocks_.erase(blocks_.begin(), blocks_.end() - kept);
    used_ = 0;
  }

 private:
  static constexpr size_t kLargestBlock = size_t{256} << 10;

  void AddBlock(size_t at_least) {
    block_size_ = std::max(at_least, std::clamp<size_t>(block_size_ * 2, 512, kLargestBlock));
    blocks_.push_back(std::make_unique_for_overwrite<char[]>(block_size_));
    used_ = 0;
  }

  std::vector<std::unique_ptr<char[]>> blocks_;
  size_t block_size_ = 0;
  size_t used_ = 0;
};

}  // namespace owlpost
