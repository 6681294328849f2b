#pragma once

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "common/rdf/xsd/compare.h"
#include "services/reasoner/core/rules/program.h"

namespace owlpost::reasoner {

using Premises = absl::InlinedVector<Triple, 4>;

inline Premises PremisesOf(const Rule& rule, const Frame& frame) {
  Premises premises;
  for (const Atom& atom : rule.shape->body) {
    if (atom.op == Atom::kTriple) premises.push_back(atom.In(frame));
  }
  return premises;
}

// Runs a program's rules on a world of triples, forwards or backwards. The closure, its repair
// after a deletion, events and proofs differ only in the world and in what they do with a result.
//
// A World has these. Its searches stop when `visit` returns false, and then return false.
//   rdf::Term operator[](TermId)            for an id that is not private
//   bool Has(triple)
//   bool ForEachObject(s, p, visit)         ForEachSubject(p, o, visit)
//   bool ForEachClass(s, visit)             private classes included
//   bool ForEachEqualValue(literal, visit)  other than the literal itself
//   size_t EstimateSubjects(p, o)
template <typename World>
class Runner {
 public:
  Runner(const Program& program, const World& world) : program_(program), world_(world) {}

  // Gives `sink` the head of every rule that has `triple`, which the world holds, as a premise:
  //   bool Derive(triple)  returns false to stop
  //   void Contradict(rule, frame)
  template <typename Sink>
  [[gnu::always_inline]] void Fire(const Triple& triple, Sink& sink) const {
    if (program_.tracks_things()) [[unlikely]] {
      ForEachIndividual(triple,
                        [&](TermId x) { return sink.Derive({x, vocab::kType, kAnything}); });
    }
    const RuleIndex& index = program_.by_premise();
    ForEachBucket(
        index, triple, [&](const RuleIndex::Bucket& bucket) __attribute__((always_inline)) {
          for (const RuleIndex::Shortcut& rule : index.Shortcuts(bucket)) {
            const TermId ends[] = {triple.s, triple.o, rule.constant};
            sink.Derive({ends[rule.subject_from], rule.predicate, ends[rule.object_from]});
          }
          FireUses(bucket, RuleIndex::kAlone, triple, sink);
        });
  }

  // The same, but only for the rules that have other premises too.
  template <typename Sink>
  void FireJoins(const Triple& triple, Sink& sink) const {
    ForEachBucket(program_.by_premise(), triple, [&](const RuleIndex::Bucket& bucket) {
      FireUses(bucket, RuleIndex::kSearching, triple, sink);
    });
  }

  // Calls visit(rule, frame) for each way that a rule gives `triple` from triples of the world.
  template <typename Visit>
  bool ForEachDerivation(const Triple& triple, const Visit& visit) const {
    const RuleIndex& index = program_.by_head();
    const auto try_bucket = [&](uint64_t key) {
      const RuleIndex::Bucket* bucket = index.Find(key);
      return bucket == nullptr ||
             ForEachUse(index, *bucket, RuleIndex::kAlone, triple,
                        [&](const RuleIndex::Use& use) { return Run(use, triple, visit); });
    };
    return try_bucket(KeyOf(triple.p, triple.o)) &&
           (!IsMembership(triple.p) || IsPrivate(triple.o) ||
            try_bucket(KeyOf(vocab::kType, kNoTerm)));
  }

  // Visits the terms that `triple` shows to be in owl:Thing.
  template <typename Visit>
  void ForEachIndividual(const Triple& triple, const Visit& visit) const {
    if (HasPrivate(triple) || IsSchemaTriple(triple) || IsListLink(triple.p) || IsLiteral(triple.s))
      return;
    if (!program_.IsVocabulary(triple.s)) visit(triple.s);
    if (!IsMembership(triple.p) && !IsLiteral(triple.o) && !program_.IsVocabulary(triple.o)) {
      visit(triple.o);
    }
  }

 private:
  bool IsLiteral(TermId id) const { return !IsPrivate(id) && world_[id].is_literal(); }

  template <typename Visit>
  [[gnu::always_inline]] static void ForEachBucket(const RuleIndex& index, const Triple& triple,
                                                   const Visit& visit) {
    const RuleIndex::Bucket* bucket = index.Find(KeyOf(triple.p, triple.o));
    for (bool open = index.has_open_class() && triple.p == vocab::kType && !IsPrivate(triple.o);;
         open = false) {
      if (bucket != nullptr) visit(*bucket);
      if (!open) return;
      bucket = index.Find(KeyOf(vocab::kType, kNoTerm));
    }
  }

  template <typename Sink>
  [[gnu::always_inline]] void FireUses(const RuleIndex::Bucket& bucket, RuleIndex::Group first,
                                       const Triple& triple, Sink& sink) const {
    if (bucket.starts[first] != bucket.starts[RuleIndex::kGroups])
      RunUses(bucket, first, triple, sink);
  }

  template <typename Sink>
  [[gnu::noinline]] void RunUses(const RuleIndex::Bucket& bucket, RuleIndex::Group first,
                                 Triple triple, Sink& sink) const {
    ForEachUse(program_.by_premise(), bucket, first, triple, [&](const RuleIndex::Use& use) {
      Run(use, triple,
          [&](const Rule& rule, const Frame& frame) { return Conclude(rule, frame, sink); });
      return true;
    });
  }

  // Visits the uses, from the group `first` on, whose guards hold.
  template <typename Visit>
  bool ForEachUse(const RuleIndex& index, const RuleIndex::Bucket& bucket, RuleIndex::Group first,
                  const Triple& triple, const Visit& visit) const {
    for (const RuleIndex::Use& use : index.Uses(bucket, first, RuleIndex::kSearching)) {
      if (!visit(use)) return false;
    }
    for (const RuleIndex::Group group : {RuleIndex::kGuardedSubject, RuleIndex::kGuardedObject}) {
      const TermId end = group == RuleIndex::kGuardedSubject ? triple.s : triple.o;
      if (!ForEachGuarded(index.Uses(bucket, group, group), end, visit)) return false;
    }
    return true;
  }

  template <typename Visit>
  bool ForEachGuarded(absl::Span<const RuleIndex::Use> uses, TermId end, const Visit& visit) const {
    constexpr size_t kMostProbed = 12;
    if (uses.size() <= kMostProbed) {
      return std::ranges::all_of(uses, [&](const RuleIndex::Use& use) {
        return !world_.Has({end, vocab::kType, use.guard}) || visit(use);
      });
    }
    return world_.ForEachClass(end, [&](TermId type) {
      return std::ranges::all_of(std::ranges::equal_range(uses, type, {}, &RuleIndex::Use::guard),
                                 visit);
    });
  }

  template <typename Visit>
  bool Run(const RuleIndex::Use& use, const Triple& triple, const Visit& visit) const {
    const Entry& entry = *use.entry;
    const Rule& rule = program_.rules().rules[use.rule];
    Frame frame;
    program_.rules().Load(rule, frame);
    if (entry.tests_subject && frame[entry.atom.s] != triple.s) return true;
    frame[entry.atom.s] = triple.s;
    if (entry.tests_object && frame[entry.atom.o] != triple.o) return true;
    frame[entry.atom.o] = triple.o;
    return Continue(entry.plan, use.guard == kNoTerm ? 0 : 1, frame,
                    [&] { return visit(rule, frame); });
  }

  template <typename Done>
  bool Continue(const Plan& plan, size_t at, Frame& frame, const Done& done) const {
    for (; at < plan.steps.size() && plan.steps[at].op < Atom::kEachObject; ++at) {
      if (!Test(plan.steps[at], frame)) return true;
    }
    if (at == plan.steps.size()) {
      return plan.branches.empty() ? done()
                                   : Continue(Cheapest(plan.branches, frame), 0, frame, done);
    }
    const Atom step = plan.steps[at];
    const auto bind = [&](TermId found) {
      frame[step.op == Atom::kEachSubject ? step.s : step.o] = found;
      return Continue(plan, at + 1, frame, done);
    };
    if (step.op == Atom::kEachObject)
      return world_.ForEachObject(frame[step.s], frame[step.p], bind);
    if (step.op == Atom::kEachSubject)
      return world_.ForEachSubject(frame[step.p], frame[step.o], bind);
    const TermId value = frame[step.s];
    return bind(value) && (!IsLiteral(value) || world_.ForEachEqualValue(value, bind));
  }

  const Plan& Cheapest(const std::vector<Plan>& branches, const Frame& frame) const {
    return *std::ranges::min_element(branches, {}, [&](const Plan& branch) {
      return world_.EstimateSubjects(frame[branch.steps[1].p], frame[branch.steps[0].s]);
    });
  }

  bool Test(const Atom& atom, const Frame& frame) const {
    const TermId s = frame[atom.s], o = frame[atom.o];
    switch (atom.op) {
      case Atom::kTriple:
        return world_.Has(atom.In(frame));
      case Atom::kSameValue:
        return s == o || (IsLiteral(s) && IsLiteral(o) && xsd::SameValue(world_[s], world_[o]));
      case Atom::kInRange:
      case Atom::kOutOfRange:
        return IsLiteral(s) && program_.ontology().ranges.Holds(o, world_[s]) ==
                                   (atom.op == Atom::kInRange ? DataRanges::kYes : DataRanges::kNo);
      case Atom::kDiffer:
        return s != o;
      case Atom::kResource:
        return !IsLiteral(s);
      default:
        return IsPrivate(s) == (atom.op == Atom::kAnonymous);
    }
  }

  template <typename Sink>
  bool Conclude(const Rule& rule, const Frame& frame, Sink& sink) const {
    const Shape& shape = *rule.shape;
    if (shape.head) {
      const Triple head = shape.head->In(frame);
      if (head.p == vocab::kType && shape.head->p != kTypeSlot) {
        return sink.Derive(program_.AsAsserted(head, world_));
      }
      if (!shape.equates() || head.s == head.o) return sink.Derive(head);
      if (HasPrivate(head)) return true;
      const int literals = IsLiteral(head.s) + IsLiteral(head.o);
      if (literals == 0) return sink.Derive(head) && sink.Derive({head.o, head.p, head.s});
      if (literals == 1 || xsd::SameValue(world_[head.s], world_[head.o])) return true;
    }
    sink.Contradict(rule, frame);
    return false;  // One contradiction is enough for each premise and rule.
  }

  const Program& program_;
  const World& world_;
};

}  // namespace owlpost::reasoner
