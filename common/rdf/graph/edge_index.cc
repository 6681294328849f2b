#include "common/rdf/graph/edge_index.h"

#include <type_traits>

namespace owlpost::rdf {
namespace {

template <typename Page>
Page& WritablePage(Page*& page, VersionedMemory& memory) {
  if (page != nullptr && page->born == memory.generation()) return *page;
  Page* old = page;
  void* place = VersionedMemory::Allocate(sizeof(Page));
  page = old == nullptr ? new (place) Page() : new (place) Page(*old);
  page->born = memory.generation();
  if (old != nullptr) memory.Retire(old, old->born);
  return *page;
}

template <typename Slot>
bool VisitSlot(const Slot& slot, TermId prefix,
               absl::FunctionRef<bool(TermId, CowSet<Edge>)> visit) {
  if constexpr (std::is_pointer_v<Slot>) {
    for (TermId n = 0; slot != nullptr && n < slot->slots.size(); ++n) {
      if (!VisitSlot(slot->slots[n], prefix << 8 | n, visit)) return false;
    }
    return true;
  } else {
    return slot.empty() || visit(prefix, slot);
  }
}

template <typename Slot>
void RetireSlot(Slot slot, VersionedMemory& memory) {
  if constexpr (std::is_pointer_v<Slot>) {
    if (slot == nullptr) return;
    for (const auto& child : slot->slots) RetireSlot(child, memory);
    memory.Retire(slot, slot->born);
  } else {
    slot.Clear(memory);
  }
}

}  // namespace

bool EdgeIndex::ForEachTerm(absl::FunctionRef<bool(TermId, CowSet<Edge>)> visit) const {
  return VisitSlot(root_, 0, visit);
}

CowSet<Edge>& EdgeIndex::Writable(TermId term, VersionedMemory& memory) {
  Middle& middle = WritablePage(WritablePage(root_, memory).slots[term >> 24], memory);
  Lower& lower = WritablePage(middle.slots[term >> 16 & 255], memory);
  return WritablePage(lower.slots[term >> 8 & 255], memory).slots[term & 255];
}

bool EdgeIndex::Insert(TermId term, Edge edge, VersionedMemory& memory) {
  return Writable(term, memory).Insert(edge, memory);
}

bool EdgeIndex::Erase(TermId term, Edge edge, VersionedMemory& memory) {
  return Writable(term, memory).Erase(edge, memory);
}

void EdgeIndex::Clear(VersionedMemory& memory) {
  RetireSlot(root_, memory);
  root_ = nullptr;
}

}  // namespace owlpost::rdf
