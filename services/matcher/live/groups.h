#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "services/matcher/live/workspace.h"

namespace owlpost::live {

// GROUP BY and the aggregates of one live query, as its solutions come and go.
//
// COUNT keeps a number. The others keep their group's values: MIN, MAX and SAMPLE read them again
// only when theirs has gone, and the rest whenever they change.
class Groups {
 public:
  // Gives the row of a group from its keys and aggregates, or nothing if HAVING rejects it.
  using MakeRow = absl::FunctionRef<const Row*(Binding& group)>;

  // `plan` must outlive it.
  explicit Groups(const sparql::Plan& plan);

  // A negative `count` removes a solution that was added. It overwrites the keys in `solution`.
  void Add(Binding& solution, int64_t count, Workspace& workspace);

  // Adds to `change` how the groups' rows differ from those of the last call.
  void Flush(Workspace& workspace, MakeRow make_row, RowBag& change);

  int64_t bytes() const { return bytes_; }

  // The most values that a change to one group has had to read again.
  int64_t upkeep() const { return upkeep_; }

 private:
  struct Tally {
    int64_t bound = 0;  // The solutions that gave a value, and not an error.
    absl::btree_map<std::string, int64_t, std::less<>> values;
    std::string extreme;  // Empty if it is not known.
  };
  struct Group {
    int64_t solutions = 0;
    bool changed = false;
    std::vector<Tally> tallies;
    std::optional<Row> row;
  };
  using Entry = std::pair<const Row, Group>;

  Group& Touch(const Row& keys);
  void Count(const sparql::Aggregate& aggregate, std::string_view value, int64_t count,
             Tally& tally, Workspace& workspace);
  rdf::TermId Fold(const sparql::Aggregate& aggregate, int64_t solutions, Tally& tally,
                   Workspace& workspace);
  void SetRow(Group& group, const Row* row, RowBag& change);
  int64_t MemoryOfGroup(const Row& keys) const;

  const sparql::Plan& plan_;
  absl::node_hash_map<Row, Group> groups_;
  std::vector<Entry*> changed_;
  int64_t bytes_ = 0;
  int64_t upkeep_ = 0;
};

}  // namespace owlpost::live
