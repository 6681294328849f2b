#include "common/sparql/expression/aggregates.h"

#include "common/rdf/xsd/arithmetic.h"
#include "common/rdf/xsd/compare.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {

void Accumulator::Add(rdf::TermId id) {
  if (id == rdf::kNoTerm || failed_) {
    failed_ = aggregate_->kind != Aggregate::kCount && aggregate_->kind != Aggregate::kSample;
    return;
  }
  switch (aggregate_->kind) {
    case Aggregate::kCount:
      break;
    case Aggregate::kSum:
    case Aggregate::kAvg: {
      const Value addend = Value::Of((*terms_)[id]);
      value_ = count_ == 0 && addend.is_duration() ? addend : xsd::Add(value_, addend, arena_);
      failed_ = !value_.is_number() && !value_.is_duration();
      break;
    }
    case Aggregate::kMin:
    case Aggregate::kSample:
      Keep(id, -1);
      break;
    case Aggregate::kMax:
      Keep(id, 1);
      break;
    case Aggregate::kGroupConcat:
      Concatenate((*terms_)[id]);
      break;
  }
  ++count_;
}

void Accumulator::Keep(rdf::TermId id, int direction) {
  const Value value = Value::Of((*terms_)[id]);
  int order = best_ == rdf::kNoTerm ? direction : xsd::CompareForSorting(value, value_);
  if (order == 0) order = value.term.bytes() < value_.term.bytes() ? -1 : 1;
  if (order != direction) return;
  best_ = id;
  value_ = value;
}

void Accumulator::Concatenate(rdf::Term term) {
  if (count_ > 0) text_ += aggregate_->separator;
  text_ += term.text();
  failed_ = term.is_blank() || text_.size() > kMaxComputedText;
}

rdf::TermId Accumulator::Finish() {
  if (failed_) return rdf::kNoTerm;
  // Not `arena_`, or each of a million groups would hold a block of its own.
  thread_local Arena scratch;
  scratch.Clear();
  Value result = value_;
  switch (aggregate_->kind) {
    case Aggregate::kCount:
      result = Value::Integer(count_);
      break;
    case Aggregate::kSum:
      break;
    case Aggregate::kAvg:
      if (count_ > 0) result = xsd::Divide(value_, Value::Integer(count_), scratch);
      break;
    case Aggregate::kMin:
    case Aggregate::kMax:
    case Aggregate::kSample:
      return best_;
    case Aggregate::kGroupConcat:
      return terms_->Intern(rdf::OwnedTerm::String(text_));
  }
  return result ? terms_->Intern(result.ToCanonicalTerm(scratch)) : rdf::kNoTerm;
}

}  // namespace owlpost::sparql
