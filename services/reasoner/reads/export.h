#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "common/knowledge/feed.h"
#include "owlpost/v1/query.pb.h"

// The calls of v1::QueryService that read stated quads. Each takes what it needs from the latest
// revision before it sends anything, so a slow client does not keep that revision alive. `send`
// returns false if the client has gone.
namespace owlpost::reasoner {

absl::Status Export(const v1::ExportRequest& request, const rdf::Dictionary& dictionary,
                    const knowledge::Feed& feed,
                    absl::FunctionRef<bool(const v1::ExportResponse&)> send);

absl::Status ListGraphs(const rdf::Dictionary& dictionary, const knowledge::Feed& feed,
                        absl::FunctionRef<bool(const v1::ListGraphsResponse&)> send);

}  // namespace owlpost::reasoner
