#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace owlpost::rdf {

// Memory for a copy-on-write structure that has one writer and any number of snapshots.
//
// Each node records the generation that made it. The writer changes nodes of the current generation
// in place, and copies and retires older ones. A retired node is freed once the snapshots that
// could reach it are gone, so nodes need no reference counts and readers write nothing.
class VersionedMemory {
 public:
  VersionedMemory();
  VersionedMemory(const VersionedMemory&) = delete;
  VersionedMemory& operator=(const VersionedMemory&) = delete;
  ~VersionedMemory();

  uint32_t generation() const { return generation_; }

  static void* Allocate(size_t bytes) { return ::operator new(bytes); }

  void Retire(void* node, uint32_t born) {
    if (born == generation_) {
      ::operator delete(node);
    } else {
      (born < first_unkept_ ? kept_ : retired_).push_back(node);
    }
  }

  // Freezes the nodes made so far, and keeps them alive as long as the result, which any thread may
  // drop, even after this object is gone.
  std::shared_ptr<const void> Pin();

  // The same for a snapshot that will outlive many later ones. A pin would hold their nodes too;
  // this holds only its own, but until this object and all its snapshots are gone.
  std::shared_ptr<const void> Keep();

 private:
  class Pins;

  uint32_t generation_ = 0;
  uint32_t first_unkept_ = 0;
  std::vector<void*> retired_;
  std::vector<void*> kept_;
  std::shared_ptr<Pins> pins_;
};

}  // namespace owlpost::rdf
