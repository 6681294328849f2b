#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "tests/bench/following/campus.h"

namespace owlpost::bench {

// Trackers or live queries, of which the nth watches room n. They follow the campus's feed for as
// long as they live, on the caller's thread, and have read their snapshots when they are made.
class Followers {
 public:
  virtual ~Followers() = default;

  // A triple about the room's sensor (from 0 to 9), whose coming or going follower n must hear of.
  virtual rdf::Triple Reaching(size_t n, size_t sensor) = 0;

  // Reads all that the last transaction left for their clients. Returns how many had something.
  virtual size_t Deliver() = 0;
};

using MakeFollowers = std::unique_ptr<Followers>(Campus& campus, size_t count);

MakeFollowers MakeLiveQueries;
MakeFollowers MakeTrackers;

// A line of JSON for each of some trackers: what it is, its statements, and the time to select
// them.
std::string TimeSnapshots(Campus& campus);

// A line of JSON for each of the first `count` live queries: its template, its text and its rows.
std::string DescribeLiveQueries(Campus& campus, size_t count);

}  // namespace owlpost::bench
