#pragma once

#include <grpcpp/support/sync_stream.h>

#include "common/base/status.h"

namespace owlpost::store {

// Hands `add` each request of a transaction, up to the one marked `last`. The end of the stream
// cannot stand for that mark: when a client dies, Read() may fail before IsCancelled() is true.
template <typename Request, typename Add>
absl::Status ReadParts(grpc::ServerReader<Request>& reader, Add add) {
  for (Request part; reader.Read(&part);) {
    RETURN_IF_ERROR(add(part));
    if (part.last()) return absl::OkStatus();
  }
  return InvalidArgument("nothing changed: the stream ended with no request marked `last`");
}

}  // namespace owlpost::store
