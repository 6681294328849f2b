#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "common/base/pool.h"
#include "owlpost/cluster/v1/delivery.grpc.pb.h"
#include "owlpost/v1/publish.grpc.pb.h"
#include "services/reasoner/batch/batch_maker.h"
#include "services/reasoner/batch/match_merger.h"
#include "services/reasoner/rpc/shard_calls.h"
#include "services/reasoner/state/pins.h"

namespace owlpost::reasoner {

// The services that events go on to.
struct Peers {
  ShardStubs shards;
  std::unique_ptr<cluster::v1::DeliveryService::Stub> notifier;
};

// Sees each publication through three stages. A stream runs them on a thread each, with short
// queues between, so that expanding, matching and syncing overlap, and a slow stage holds the
// publisher back.
//
//   expand       Reads and expands the events, and sends them to every shard.
//   deliver      Merges the shards' answers, and sends them to the notifier.
//   acknowledge  Waits until the notifier has synced them, and sends the receipt.
class PublishService final : public v1::PublishService::Service {
 public:
  // The arguments must outlive it, and `peers` must be filled in before `pins` has a pin.
  PublishService(const rdf::Dictionary& dictionary, const Pins& pins, const Peers& peers);

  grpc::Status Publish(grpc::ServerContext* call, const v1::PublishRequest* request,
                       v1::PublishResponse* response) override;

  using Stream = grpc::ServerReaderWriter<v1::PublishStreamResponse, v1::PublishStreamRequest>;
  grpc::Status PublishStream(grpc::ServerContext* call, Stream* stream) override;

 private:
  // A batch that has been sent to the shards.
  struct Flight {
    explicit Flight(const rdf::Dictionary& dictionary) : batch(dictionary) {}

    Batch batch;
    ShardCalls calls;
  };

  // Lets go of the revisions, which is safe only once the shards have answered.
  struct Land {
    void operator()(Flight* flight) const {
      flight->calls.Finish().IgnoreError();
      flight->batch.pin = nullptr;
      give_back(flight);
    }
    Pool<Flight>::GiveBack give_back;
  };
  using FlightPtr = std::unique_ptr<Flight, Land>;

  class Courier;
  class Pipeline;

  // The first stage.
  absl::Status Expand(const v1::Publication& publication,
                      absl::FunctionRef<absl::Status(FlightPtr)> take);

  const Pins& pins_;
  const Peers& peers_;
  Pool<BatchMaker> makers_;
  Pool<MatchMerger> mergers_;
  Pool<Flight> flights_;
};

}  // namespace owlpost::reasoner
