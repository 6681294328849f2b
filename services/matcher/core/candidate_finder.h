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
  struct Hit {
    const Bucket* bucket;
    uint32_t statement;
  };

  void ReadStatements();
  void MatchTypes();
  void MatchConstraints();

  void MatchTypes(uint32_t statement, rdf::TermId predicate);
  Classes ClassesOf(rdf::TermId term);
  void SetSignature(Signature signature);
  bool IsSet(Signature signature) const {
    return (signatures_[signature / 64] >> signature % 64 & 1) != 0;
  }

  void Scan(const Bucket& bucket);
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
  std::vector<uint16_t> signature_words_;  // Those to clear for the next event.
  std::vector<Hit> hits_;

  uint32_t current_ = 0;                // The statement whose constraints are being matched.
  std::vector<const Bucket*> entered_;  // The buckets that it has reached.
  std::string folded_;
  std::vector<Candidate> candidates_;
};

}  // namespace owlpost::matcher
