#pragma once

#include <memory>

#include "common/knowledge/feed.h"
#include "common/rpc/channel.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::reasoner {

// Serves owlpost.v1.QueryService from the latest revision of `feed`. The arguments must outlive it.
std::unique_ptr<grpc::Service> MakeQueryService(rdf::Dictionary& dictionary, Mode mode,
                                                const knowledge::Feed& feed);

}  // namespace owlpost::reasoner
