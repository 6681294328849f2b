#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <span>

#include "common/rdf/triple.h"
#include "services/matcher/chains/template.h"

namespace owlpost::matcher {

// A template with its constants filled in, and the triggers that it is indexed under. It is one
// small allocation, so that a candidate costs one cache miss.
class Subscription {
 public:
  struct Free {
    void operator()(Subscription* subscription) const { ::operator delete(subscription); }
  };
  using Owner = std::unique_ptr<Subscription, Free>;

  static Owner Make(uint32_t id, Template& shape, std::span<const rdf::TermId> constants,
                    std::span<const TriggerId> triggers, bool in_slow_lane) {
    void* place =
        ::operator new(sizeof(Subscription) + constants.size_bytes() + triggers.size_bytes());
    Owner made(new (place)
                   Subscription(id, shape, constants.size(), triggers.size(), in_slow_lane));
    auto* tail = reinterpret_cast<rdf::TermId*>(made.get() + 1);
    std::ranges::copy(triggers,
                      reinterpret_cast<TriggerId*>(std::ranges::copy(constants, tail).out));
    return made;
  }

  uint32_t id() const { return id_; }
  Template& shape() const { return *shape_; }
  bool in_slow_lane() const { return in_slow_lane_; }

  std::span<const rdf::TermId> constants() const {
    return {reinterpret_cast<const rdf::TermId*>(this + 1), constant_count_};
  }
  std::span<const TriggerId> triggers() const {
    return {reinterpret_cast<const TriggerId*>(constants().data() + constant_count_),
            trigger_count_};
  }

 private:
  Subscription(uint32_t id, Template& shape, size_t constants, size_t triggers, bool in_slow_lane)
      : shape_(&shape),
        id_(id),
        constant_count_(constants),
        trigger_count_(triggers),
        in_slow_lane_(in_slow_lane) {}

  Template* shape_;
  uint32_t id_;
  uint32_t constant_count_;
  uint16_t trigger_count_;
  bool in_slow_lane_;
};

}  // namespace owlpost::matcher
