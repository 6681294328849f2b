#include "services/reasoner/core/doubt.h"

#include <algorithm>
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "services/reasoner/core/materializer.h"

namespace owlpost::reasoner {
namespace {

// A search that gives up only doubts more than it had to.
constexpr int kDeepestSearch = 48;
constexpr int kLongestSearch = 512;

// A group of individuals may rest on a triple that is proved from the group's merged triples. So
// the triples that can lead to an equality are settled first, and without trusting any group. The
// groups that survive that are sound, and the other triples may be proved through them.
class DoubtFinder {
 public:
  explicit DoubtFinder(const Materializer& materializer)
      : materializer_(materializer),
        program_(materializer.program()),
        store_(materializer.store()),
        runner_(program_, store_) {}

  Doubts Run(absl::Span<const Triple> suspects) && {
    for (const Triple& suspect : suspects) Derive(suspect);
    while (!first_.empty() || !later_.empty()) {
      std::deque<Triple>& queue = first_.empty() ? later_ : first_;
      const Triple triple = queue.front();
      queue.pop_front();
      budget_ = kLongestSearch;
      if (!Prove(triple, 0)) Doubt(triple);
    }
    return std::move(doubts_);
  }

  // As the sink of a Runner: each consequence of a doubted triple is suspect.
  bool Derive(const Triple& written) {
    const Triple triple = store_.Canonical(written);
    if (store_.Has(triple) && !standing_[triple].suspected) {
      standing_[triple].suspected = true;
      (BearsOnGroups(triple) ? first_ : later_).push_back(triple);
    }
    return true;
  }
  void Contradict(const Rule&, const Frame&) {}

 private:
  struct Standing {
    bool suspected = false;
    bool searched = false;
    bool proved = false;
    bool doubted = false;
  };

  bool BearsOnGroups(const Triple& triple) const {
    return !store_.closure.aliases.empty() &&
           (materializer_.merged_vocabulary() || program_.CanLeadToEquality(triple));
  }

  // Each triple is searched once, so a proof never passes through its own conclusion.
  bool Prove(const Triple& triple, int depth) {
    if (const Standing known = standing_[triple]; known.searched || known.doubted)
      return known.proved;
    if (BearsOnGroups(triple) && (store_.IsMerged(triple.s) || store_.IsMerged(triple.o)))
      return false;
    bool proved = materializer_.IsGiven(triple);
    if (!proved && depth == kDeepestSearch) return false;
    standing_[triple].searched = true;
    if (!proved) {
      ForEachSupport(store_, runner_, triple, [&](absl::Span<const Triple> premises) {
        if (std::ranges::any_of(premises,
                                [&](const Triple& premise) { return IsDoubted(premise); })) {
          return --budget_ > 0;
        }
        proved = std::ranges::all_of(premises, [&](const Triple& premise) {
          return --budget_ > 0 && Prove(premise, depth + 1);
        });
        return !proved && budget_ > 0;
      });
    }
    return standing_[triple].proved = proved;
  }

  bool IsDoubted(const Triple& triple) const {
    const auto found = standing_.find(triple);
    return found != standing_.end() && found->second.doubted;
  }

  void Doubt(const Triple& first) {
    size_t next = doubts_.triples.size();
    Condemn(first);
    while (next < doubts_.triples.size()) {
      const Triple triple = doubts_.triples[next++];
      if (triple.p == vocab::kSameAs && triple.s == triple.o) Split(triple.s);
      store_.ForEachRenaming(program_.AsStated(triple), [&](const Triple& renamed) {
        Derive(program_.AsAsserted(renamed, store_));
      });
      runner_.Fire(triple, *this);
    }
  }

  void Condemn(const Triple& triple) {
    Standing& standing = standing_[triple];
    if (standing.doubted) return;
    standing = {.suspected = true, .doubted = true};
    doubts_.triples.push_back(triple);
  }

  void Split(TermId representative) {
    doubts_.groups.push_back(representative);
    store_.ForEachMention(representative, [&](const Triple& triple) {
      Condemn(triple);
      return true;
    });
    store_.ForEachMember(representative, [&](TermId member) {
      ForEachUseAsVocabulary(store_, member, [&](const Triple& triple) {
        const Triple asserted = program_.AsAsserted(program_.AsStated(triple), store_);
        if (store_.Has(asserted)) Derive(asserted);
      });
      return true;
    });
  }

  const Materializer& materializer_;
  const Program& program_;
  const FactStore& store_;
  const Runner<FactStore> runner_;
  absl::flat_hash_map<Triple, Standing> standing_;
  std::deque<Triple> first_, later_;
  Doubts doubts_;
  int budget_ = 0;
};

}  // namespace

Doubts FindDoubts(const Materializer& materializer, absl::Span<const Triple> suspects) {
  return DoubtFinder(materializer).Run(suspects);
}

bool ForEachSupport(const FactStore& store, const Runner<FactStore>& runner, const Triple& triple,
                    absl::FunctionRef<bool(absl::Span<const Triple>)> visit) {
  const auto by_rule = [&](const Rule& rule, const Frame& frame) {
    return visit(PremisesOf(rule, frame));
  };
  if (!runner.ForEachDerivation(triple, by_rule)) return false;
  if (triple.p != vocab::kType || triple.o != kAnything) return true;
  return store.ForEachMention(triple.s, [&](const Triple& mention) {
    bool shows = false;
    runner.ForEachIndividual(mention, [&](TermId individual) { shows |= individual == triple.s; });
    return !shows || visit({mention});
  });
}

void ForEachUseAsVocabulary(const Facts& facts, TermId name,
                            absl::FunctionRef<void(const Triple&)> visit) {
  for (const Triple& pattern : {Triple{.p = name}, Triple{.p = vocab::kType, .o = name},
                                Triple{.p = vocab::kInternalType, .o = name}}) {
    facts.closure.triples.Find(pattern, [&](const Triple& triple) {
      visit(triple);
      return true;
    });
  }
}

}  // namespace owlpost::reasoner
