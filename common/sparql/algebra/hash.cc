#include "common/sparql/algebra/hash.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/hash/hash.h"

namespace owlpost::sparql {
namespace {

class PlanHasher {
 public:
  size_t hash() const { return absl::Hash<uint64_t>()(state_); }

  template <typename... Parts>
  void AddAll(const Parts&... parts) {
    (Add(parts), ...);
  }

 private:
  void Add(uint64_t value) { state_ = std::rotl((state_ ^ value) * 0x9E3779B97F4A7C15, 29); }
  void Add(const std::string& text) { Add(absl::Hash<std::string>()(text)); }
  void Add(Operand operand) { Add(uint64_t{operand.index} << 2 | operand.kind); }
  void Add(const TriplePattern& triple) { AddAll(triple.s, triple.p, triple.o); }
  void Add(const Path& path) { AddAll(path.kind, path.predicate, path.parts); }
  void Add(const PathPattern& pattern) { AddAll(pattern.s, pattern.path, pattern.o); }
  void Add(const Assignment& assignment) { AddAll(assignment.variable, assignment.expression); }
  void Add(const OrderKey& key) { AddAll(key.expression, key.descending); }

  void Add(const Expression& expression) {
    AddAll(expression.kind, expression.operand, reinterpret_cast<uintptr_t>(expression.function),
           expression.arguments, expression.pattern);
  }

  void Add(const Pattern& pattern) {
    AddAll(pattern.kind, pattern.graph, pattern.triples, pattern.paths, pattern.children,
           pattern.expressions, pattern.variables, pattern.cells, pattern.select);
  }

  void Add(const Aggregate& aggregate) {
    AddAll(aggregate.kind, aggregate.distinct, aggregate.argument, aggregate.separator);
  }

  void Add(const Select& select) {
    AddAll(select.where, select.group_by, select.aggregates, select.having,
           select.values_after_grouping, select.assignments, select.order_by, select.projection,
           select.distinct, select.offset, select.limit);
  }

  template <typename T>
  void Add(const std::optional<T>& value) {
    if (value) Add(*value);
  }

  template <typename T>
  void Add(const std::vector<T>& values) {
    Add(values.size());
    for (const T& value : values) Add(value);
  }

  uint64_t state_ = 1;
};

}  // namespace

size_t Hash(const Plan& plan) {
  PlanHasher hasher;
  hasher.AddAll(static_cast<uint64_t>(plan.form), plan.select, plan.construct, plan.describe,
                plan.from, plan.from_named, plan.variable_names, plan.base);
  return hasher.hash();
}

}  // namespace owlpost::sparql
