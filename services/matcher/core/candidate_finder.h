#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "services/matcher/core/event_context.h"
#include "services/matcher/core/route_walker.h"
#include "services/matcher/index/pattern_index.h"

namespace owlpost::matcher {

struct Statement {
  rdf::Triple triple;
  rdf::Use use;
};

// A chain that a statement of the event may start.
struct Candidate {
  const Subscription* subscription;
  uint32_t statement;
  TriggerId trigger;
};

// The first three of the six stages, which take an event through the three layers of the index.
class CandidateFinder {
 public:
  explicit CandidateFinder(EventContext& context) : context_(context), walker_(context) {}

  // In the order of their queues. A chain may come twice for one statement.
  const std::vector<Candidate>& Find(const PatternIndex& index);

  const Statement& statement(uint32_t n) const { return statements_[n]; }

 private:
  // Positions in classes_. The first is always kNoTerm, for "any class".
  struct Classes {
    uint32_t begin = 0;
    uint32_t end = 1;
  };
  struct ClassSlot {
    uint64_t event = 0;
    rdf::TermId term = rdf::kNoTerm;
    Classes classes;
  };
  struct Probe {
    const PatternIndex::Predicate* layer;
    uint64_t classes;
    uint32_t statement;
  };
  struct Hit {
    auto operator<=>(const Hit&) const = default;

    const Bucket* bucket;
    uint32_t statement;
  };

  void ReadStatements();
  void MatchTypes();
  void MatchConstraints();

  void MatchTypes(uint32_t statement, rdf::TermId predicate);
  Classes ClassesOf(rdf::TermId term);
  void SetSignature(Signature signature) {
    signatures_[signature / 64] |= uint64_t{1} << signature % 64;
  }
  // With one branch, as each alone is hard to predict.
  bool AreSet(const std::array<Signature, 2>& both) const {
    return (signatures_[both[0] / 64] >> both[0] % 64 & signatures_[both[1] / 64] >> both[1] % 64 &
            1) != 0;
  }

  void TurnTo(uint32_t statement) {
    if (statement != current_) walker_.StartStatement(statements_[statement].triple);
    current_ = statement;
  }
  static void Prefetch(const Bucket& bucket, const rdf::Triple& statement);
  void Scan(const Hit& hit);
  bool Passes(const Entry& entry, uint32_t statement);
  void LookUp(const Partition& partition);
  void LookUpText(const Partition& partition, std::string_view text);
  void Enter(const Partition& partition, uint64_t code);
  void EnterAll(const Partition& partition);
  void Enter(const Bucket& bucket);

  EventContext& context_;
  RouteWalker walker_;
  const PatternIndex* index_ = nullptr;
  uint64_t event_ = 0;

  std::vector<Statement> statements_;
  std::vector<rdf::TermId> classes_;
  std::array<ClassSlot, 64> class_slots_;
  std::array<uint64_t, (1 << 16) / 64> signatures_ = {1};
  std::vector<Probe> probes_;
  std::vector<Hit> hits_;     // In the second layer.
  std::vector<Hit> entered_;  // Those, and all that they lead to in the third.

  static constexpr uint32_t kNoStatement = ~uint32_t{0};
  uint32_t current_ = kNoStatement;  // The statement that the walker starts from.
  std::string folded_;
  std::vector<Candidate> candidates_;
};

}  // namespace owlpost::matcher
