#pragma once

#include <cstdint>

namespace owlpost::live {

// What one live query may cost. A step is about one triple or row looked at.
struct Limits {
  // For its first rows, and for each change. Past it, the query ends.
  int64_t steps = 100'000'000;

  // For its rows, and what is kept to maintain them. Past it, the query ends.
  int64_t bytes = int64_t{256} << 20;

  // Work that takes more is put aside, so that other queries need not wait for it.
  int64_t quick_steps = 10'000;

  // Past this many transactions put aside, the latest are taken together as one.
  int64_t backlog = 256;

  // The same for changes that its client has yet to read.
  int64_t unread_bytes = int64_t{4} << 20;
};

}  // namespace owlpost::live
