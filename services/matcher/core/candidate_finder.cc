#include "services/matcher/core/candidate_finder.h"

#include <algorithm>
#include <cmath>

namespace owlpost::matcher {

const std::vector<Candidate>& CandidateFinder::Find(const PatternIndex& index) {
  index_ = &index;
  ++event_;
  ReadStatements();
  MatchTypes();
  MatchConstraints();
  return candidates_;
}

// Stage 1.
void CandidateFinder::ReadStatements() {
  const rdf::World& world = *context_.world;
  statements_.clear();
  for (uint32_t at = 0; at < world.event().size(); ++at) {
    const rdf::Triple triple = world.event()[at];
    if (triple.p != rdf::vocab::kInternalType) statements_.push_back({triple, world.UseAt(at)});
  }
  if (!index_->has_thing_heads()) return;
  world.Find(rdf::vocab::kEventGraph, {rdf::kNoTerm, rdf::vocab::kType, rdf::vocab::kThing},
             [&](const rdf::Triple& triple, rdf::Use use) {
               statements_.push_back({triple, use});
               return true;
             });
}

// Stage 2. The look-ups come last and together, so that their cache misses overlap.
void CandidateFinder::MatchTypes() {
  signatures_.fill(0);
  SetSignature(kAlwaysSet);
  classes_.assign(1, rdf::kNoTerm);
  probes_.clear();
  const bool open_predicates = index_->Find(rdf::kNoTerm) != nullptr;
  for (uint32_t n = 0; n < statements_.size(); ++n) {
    MatchTypes(n, statements_[n].triple.p);
    if (open_predicates) MatchTypes(n, rdf::kNoTerm);
  }
  hits_.clear();
  for (const auto& [layer, classes, statement] : probes_) {
    if (const auto it = layer->by_classes.find(classes); it != layer->by_classes.end())
      hits_.push_back({&it->second, statement});
  }
}

void CandidateFinder::MatchTypes(uint32_t statement, rdf::TermId predicate) {
  const PatternIndex::Predicate* layer = index_->Find(predicate);
  if (layer == nullptr) return;
  const rdf::Triple& triple = statements_[statement].triple;
  if (layer->signs_object) SetSignature(SignatureOf(predicate, triple.o));
  if (layer->by_classes.empty() && !layer->signs_classes) return;

  const Classes subject = layer->uses_subject_class ? ClassesOf(triple.s) : Classes();
  const Classes object = layer->uses_object_class ? ClassesOf(triple.o) : Classes();
  const HeadFilter& heads = index_->heads();
  for (uint32_t s = subject.begin; s < subject.end; ++s) {
    for (uint32_t o = object.begin; o < object.end; ++o) {
      const TypedStatement typed = {predicate, classes_[s], classes_[o]};
      if (layer->signs_classes) SetSignature(SignatureOf(typed));
      if (!heads.MayHave(typed.hash())) continue;
      layer->by_classes.prefetch(typed.classes());
      probes_.push_back({layer, typed.classes(), statement});
    }
  }
}

CandidateFinder::Classes CandidateFinder::ClassesOf(rdf::TermId term) {
  ClassSlot& slot = class_slots_[term % class_slots_.size()];
  if (slot.event == event_ && slot.term == term) return slot.classes;
  const uint32_t begin = classes_.size();
  classes_.push_back(rdf::kNoTerm);
  context_.nodes.ForEach({term, rdf::vocab::kType}, [&](rdf::TermId type, rdf::Use) {
    if (index_->UsesClass(type)) classes_.push_back(type);
    return true;
  });
  slot = {event_, term, {begin, static_cast<uint32_t>(classes_.size())}};
  return slot.classes;
}

// Stage 3. Every bucket is found before any is scanned, so that each is fetched in the meantime.
void CandidateFinder::MatchConstraints() {
  for (const Hit& hit : hits_) Prefetch(*hit.bucket, statements_[hit.statement].triple);
  walker_.StartEvent(index_->routes());
  current_ = kNoStatement;
  entered_.clear();
  for (const Hit& hit : hits_) {
    size_t at = entered_.size();
    for (entered_.push_back(hit); at < entered_.size(); ++at) {
      const Bucket& bucket = *entered_[at].bucket;
      if (bucket.annex == nullptr) continue;
      TurnTo(hit.statement);
      for (const Partition& partition : bucket.annex->partitions) LookUp(partition);
    }
  }
  candidates_.clear();
  for (const Hit& hit : entered_) Scan(hit);
}

void CandidateFinder::Prefetch(const Bucket& bucket, const rdf::Triple& statement) {
  __builtin_prefetch(bucket.entries.data());
  if (bucket.annex == nullptr) return;
  for (const Partition& partition : bucket.annex->partitions) {
    if (partition.kind == KeyKind::kTerm && partition.route == Reach::kObject)
      partition.by_code.prefetch(statement.o);
  }
}

void CandidateFinder::Scan(const Hit& hit) {
  for (const Entry& entry : hit.bucket->entries) {
    if (!AreSet(entry.signatures) || !Passes(entry, hit.statement)) continue;
    __builtin_prefetch(entry.subscription);
    __builtin_prefetch(reinterpret_cast<const char*>(entry.subscription) + 64);
    candidates_.push_back({entry.subscription, hit.statement, entry.trigger});
  }
}

inline bool CandidateFinder::Passes(const Entry& entry, uint32_t statement) {
  if (entry.test == Entry::kNothing) return true;
  TurnTo(statement);
  if (entry.test == Entry::kBeAmongTerms) return (walker_.Bits(entry.route) & entry.term_bits) != 0;
  const xsd::Bounds span = walker_.Span(entry.route);
  return span.high >= entry.range.low && span.low <= entry.range.high;
}

void CandidateFinder::LookUp(const Partition& partition) {
  // Past this many terms, it is quicker to enter every bucket than to look each term up.
  const std::optional<RouteWalker::Ends> ends =
      walker_.Follow(partition.route, 64 + partition.size() * 4);
  if (!ends) return EnterAll(partition);
  const size_t first = entered_.size();
  for (uint32_t at = ends->begin; at < ends->end; ++at) {
    const rdf::TermId id = walker_.term(at);
    if (partition.kind == KeyKind::kTerm) {
      Enter(partition, id);
    } else if (partition.kind != KeyKind::kRange) {
      LookUpText(partition, (*context_.terms)[id].text());
    } else if (const std::optional<xsd::Bounds> bounds = xsd::OrderBounds((*context_.terms)[id])) {
      partition.by_range.ForEachOverlapping(*bounds, [&](const Bucket& bucket) { Enter(bucket); });
    }
  }
  // Several values, or several pieces of one text, can lead to the same bucket.
  const bool unique = partition.kind == KeyKind::kTerm ||
                      (partition.kind == KeyKind::kRange && ends->end - ends->begin == 1);
  if (unique) return;
  std::sort(entered_.begin() + first, entered_.end());
  entered_.erase(std::unique(entered_.begin() + first, entered_.end()), entered_.end());
}

void CandidateFinder::LookUpText(const Partition& partition, std::string_view text) {
  const bool prefix = partition.kind == KeyKind::kPrefix;
  if (!prefix) {
    if (!FoldForPieces(text, folded_)) return EnterAll(partition);
    text = folded_;
  }
  for (const size_t length : partition.lengths) {
    if (length > text.size()) break;
    const size_t last_start = prefix ? 0 : text.size() - length;
    for (size_t at = 0; at <= last_start; ++at) Enter(partition, TextCode(text.substr(at, length)));
  }
}

void CandidateFinder::Enter(const Partition& partition, uint64_t code) {
  if (const auto it = partition.by_code.find(code); it != partition.by_code.end())
    Enter(it->second);
}

void CandidateFinder::EnterAll(const Partition& partition) {
  for (const auto& [code, bucket] : partition.by_code) Enter(bucket);
  partition.by_range.ForEachOverlapping({-HUGE_VAL, HUGE_VAL},
                                        [&](const Bucket& bucket) { Enter(bucket); });
}

void CandidateFinder::Enter(const Bucket& bucket) {
  constexpr size_t kLine = 64, kMostBytes = 8 * kLine;
  const auto* entries = reinterpret_cast<const char*>(bucket.entries.data());
  const size_t bytes = std::min(bucket.entries.size() * sizeof(Entry), kMostBytes);
  for (size_t at = 0; at < bytes; at += kLine) __builtin_prefetch(entries + at);
  entered_.push_back({&bucket, current_});
}

}  // namespace owlpost::matcher
