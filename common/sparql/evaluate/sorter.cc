#include "common/sparql/evaluate/sorter.h"

#include <algorithm>
#include <numeric>

#include "common/rdf/xsd/compare.h"

namespace owlpost::sparql {
namespace {

constexpr size_t kFewestToPrune = 256;

}  // namespace

void Sorter::Reset(const std::vector<OrderKey>& keys, size_t payload, uint64_t wanted,
                   bool distinct, const rdf::TermScope& terms) {
  keys_ = &keys;
  terms_ = &terms;
  wanted_ = wanted;
  distinct_ = distinct;
  records_.Reset(keys.size() + payload);
  prune_at_ = kFewestToPrune;
  last_wanted_.clear();
}

bool Sorter::BeatsLastWanted(const rdf::TermId* record) const {
  for (size_t key = 0; key < last_wanted_.size(); ++key) {
    const int order = xsd::CompareForSorting(ValueOf(record[key]), last_wanted_[key]);
    if (order != 0) return (*keys_)[key].descending == (order > 0);
  }
  return false;
}

void Sorter::Add(const rdf::TermId* record) {
  if (!last_wanted_.empty() && !BeatsLastWanted(record)) return;
  records_.Add(record);
  if (records_.rows < prune_at_ || records_.rows / 2 < wanted_) return;
  Finish();
  prune_at_ = std::max(kFewestToPrune, records_.rows * 2);
  if (records_.rows < wanted_) return;
  last_wanted_.clear();
  for (size_t key = 0; key < keys_->size(); ++key) {
    last_wanted_.push_back(ValueOf(records_[records_.rows - 1][key]));
  }
}

// Each term is parsed once and sorted once, and the records then compare as integers.
void Sorter::RankKeys() {
  const size_t keys = keys_->size();
  ranks_.resize(records_.rows * keys);
  for (size_t key = 0; key < keys; ++key) {
    seen_.Reset(1);
    for (size_t n = 0; n < records_.rows; ++n) {
      ranks_[n * keys + key] = seen_.Insert(records_[n] + key).first;
    }
    values_.resize(seen_.size());
    for (size_t n = 0; n < seen_.size(); ++n) values_[n] = ValueOf(*seen_[n]);
    const auto before = [&](uint32_t a, uint32_t b) {
      return xsd::CompareForSorting(values_[a], values_[b]) < 0;
    };
    by_value_.resize(values_.size());
    std::iota(by_value_.begin(), by_value_.end(), 0);
    std::ranges::sort(by_value_, before);
    rank_of_value_.resize(values_.size());
    for (uint32_t n = 0, rank = 0; n < by_value_.size(); ++n) {
      if (n > 0 && before(by_value_[n - 1], by_value_[n])) ++rank;
      rank_of_value_[by_value_[n]] = (*keys_)[key].descending ? ~rank : rank;
    }
    for (size_t at = key; at < ranks_.size(); at += keys) ranks_[at] = rank_of_value_[ranks_[at]];
  }
}

const Table& Sorter::Finish() {
  if (records_.rows < 2) return records_;
  RankKeys();
  const size_t keys = keys_->size();
  order_.resize(records_.rows);
  for (size_t n = 0; n < records_.rows; ++n) order_[n] = uint64_t{ranks_[n * keys]} << 32 | n;
  std::ranges::sort(order_, [&](uint64_t a, uint64_t b) {
    for (size_t key = 1; key < keys && a >> 32 == b >> 32; ++key) {
      const uint32_t x = ranks_[static_cast<uint32_t>(a) * keys + key];
      const uint32_t y = ranks_[static_cast<uint32_t>(b) * keys + key];
      if (x != y) return x < y;
    }
    return a < b;
  });
  sorted_.Reset(records_.width);
  seen_.Reset(records_.width - keys);
  for (size_t n = 0; n < order_.size() && sorted_.rows < wanted_; ++n) {
    const rdf::TermId* record = records_[static_cast<uint32_t>(order_[n])];
    if (!distinct_ || seen_.Insert(record + keys).second) sorted_.Add(record);
  }
  std::swap(records_, sorted_);
  return records_;
}

}  // namespace owlpost::sparql
