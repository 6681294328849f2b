#pragma once

#include <cstddef>

#include "absl/time/time.h"

namespace owlpost::trackers {

// In bytes of memory. A statement takes 20 in the history and 16 in a queue.
struct Limits {
  // The latest transactions, which streams resume and catch up from.
  size_t history = size_t{64} << 20;

  // What one stream may have queued behind its next update. Past it the stream is fed no more, and
  // catches up from the history once its client reads again.
  size_t backlog = size_t{256} << 10;

  // What all streams together may have queued. Past it there is no room for another update that is
  // larger than `backlog`, and streams that hold one and have not been read for `stall` are ended.
  size_t queued = size_t{1} << 30;
  absl::Duration stall = absl::Seconds(2);

  // The trackers of one stream, which must fit in one request to be resumed.
  size_t trackers = size_t{32} << 20;
};

}  // namespace owlpost::trackers
