#pragma once

// The notifier's streaming calls. Those that carry notifications work on bytes, so that what the
// matcher encoded is never parsed here.

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <memory>

#include "owlpost/cluster/v1/delivery.pb.h"
#include "services/notifier/core/notifier.h"

namespace grpc {
class Channel;
}

namespace owlpost::notifier {

using DeliverReactor =
    grpc::ServerBidiReactor<cluster::v1::DeliverRequest, cluster::v1::DeliverResponse>;
using ConsumeReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;
using SubscribeReactor = grpc::ServerWriteReactor<grpc::ByteBuffer>;

DeliverReactor* BeginDeliver(Notifier& notifier);
ConsumeReactor* BeginConsume(Notifier& notifier);

// `store` is a channel to the subscription store, or null if there is none yet.
SubscribeReactor* BeginSubscribe(Notifier& notifier, const std::shared_ptr<grpc::Channel>& store,
                                 const grpc::ByteBuffer& request);

}  // namespace owlpost::notifier
