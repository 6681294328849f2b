#include <thread>

#include "common/base/blocking_queue.h"
#include "common/base/status.h"
#include "common/rpc/status.h"
#include "owlpost/cluster/v1/store.grpc.pb.h"
#include "services/subscription_store/rpc/peers.h"
#include "services/subscription_store/rpc/services.h"

namespace owlpost::store {
namespace {

namespace api = cluster::v1;

// Calls `write_next` until it returns false, while another thread hands `heard` each request. When
// the client stops sending, `source` is closed, which must end any wait in `write_next`.
template <typename Response, typename Request, typename Source, typename Heard, typename WriteNext>
absl::Status Converse(grpc::ServerContext& call,
                      grpc::ServerReaderWriter<Response, Request>& stream, Source& source,
                      Heard heard, WriteNext write_next) {
  const std::jthread reading([&] {
    for (Request request; stream.Read(&request);) heard(request);
    source.Close();
  });
  while (write_next()) continue;
  absl::Status ended = absl::UnavailableError("the store has ended the stream");
  rpc::Abort(call, ended);
  return ended;
}

// Deletes the subscriptions of sessions that have ended, as gRPC's callbacks must not wait for
// that.
class Sweeper {
 public:
  explicit Sweeper(SubscriptionTable& table) : table_(table) {}
  ~Sweeper() { ended_.Close(); }

  void End(Session session) {
    table_.EndSession(session);
    ended_.Push(session);
  }

 private:
  SubscriptionTable& table_;
  BlockingQueue<Session> ended_;
  // What a failed sweep leaves goes with the next change.
  std::jthread thread_{[this] {
    while (ended_.Pop()) table_.Sweep().IgnoreError();
  }};
};

// There is one for each Subscribe stream, so it has no thread.
class SessionCall final
    : public grpc::ServerBidiReactor<api::OpenSessionRequest, api::OpenSessionResponse> {
 public:
  SessionCall(Session session, Sweeper& sweeper) : sweeper_(sweeper) {
    response_.set_session(session);
    StartWrite(&response_);
  }

 private:
  void OnWriteDone(bool) override { StartRead(&request_); }

  void OnReadDone(bool ok) override {
    if (ok) return StartRead(&request_);
    sweeper_.End(response_.session());
    Finish(grpc::Status::OK);
  }

  void OnDone() override { delete this; }

  Sweeper& sweeper_;
  api::OpenSessionRequest request_;
  api::OpenSessionResponse response_;
};

class StoreService final
    : public api::StoreService::WithCallbackMethod_OpenSession<api::StoreService::Service> {
 public:
  StoreService(Tables& tables, const Peers& peers)
      : tables_(tables), peers_(peers), sweeper_(*tables.subscriptions) {}

  grpc::Status FollowSubscriptions(
      grpc::ServerContext* call,
      grpc::ServerReaderWriter<api::FollowSubscriptionsResponse, api::FollowSubscriptionsRequest>*
          stream) override {
    return rpc::Handle([&] {
      api::FollowSubscriptionsRequest first;
      if (!stream->Read(&first) || first.shard() >= first.shards()) {
        return InvalidArgument("the first request must name a shard");
      }
      const Shard shard = {first.shard(), first.shards()};
      ASSIGN_OR_RETURN(const auto follower, tables_.subscriptions->Follow(shard));
      const auto heard = [&](const auto& request) { follower->Applied(request.applied()); };
      return Converse(*call, *stream, *follower, heard, [&] {
        const auto part = follower->Next();
        if (part == nullptr) return false;
        if (shard.count == 1) return stream->Write(*part);
        return stream->Write(SubscriptionTable::Narrow(*part, shard));
      });
    });
  }

  grpc::Status FollowKnowledge(
      grpc::ServerContext* call,
      grpc::ServerReaderWriter<api::FollowKnowledgeResponse, api::FollowKnowledgeRequest>* stream)
      override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(const auto follower, tables_.knowledge->Follow());
      const auto heard = [&](const api::FollowKnowledgeRequest& request) {
        tables_.knowledge->Report(request.report());
        follower->Applied(request.applied());
      };
      return Converse(*call, *stream, *follower, heard, [&] {
        const auto part = follower->Next();
        return part != nullptr && stream->Write(*part);
      });
    });
  }

  grpc::Status WatchRevisions(
      grpc::ServerContext* call,
      grpc::ServerReaderWriter<api::WatchRevisionsResponse, api::WatchRevisionsRequest>* stream)
      override {
    Rollout::Watcher watcher(tables_.rollout);
    const auto heard = [&](const api::WatchRevisionsRequest& request) {
      watcher.Pinned({request.pinned().knowledge(), request.pinned().subscriptions()},
                     request.oldest_in_use());
    };
    return rpc::ToGrpc(Converse(*call, *stream, watcher, heard, [&] {
      const std::optional<Revisions> applied = watcher.Next();
      if (!applied) return false;
      api::WatchRevisionsResponse response;
      response.mutable_applied()->set_knowledge((*applied)[kKnowledge]);
      response.mutable_applied()->set_subscriptions((*applied)[kSubscriptions]);
      return stream->Write(response);
    }));
  }

  grpc::ServerBidiReactor<api::OpenSessionRequest, api::OpenSessionResponse>* OpenSession(
      grpc::CallbackServerContext*) override {
    return new SessionCall(tables_.subscriptions->OpenSession(), sweeper_);
  }

  grpc::Status PutTransient(grpc::ServerContext*, const api::PutTransientRequest* request,
                            api::PutTransientResponse* response) override {
    return rpc::Handle([&] {
      RETURN_IF_ERROR(CheckSession(request->session()));
      SubscriptionDraft draft(SubscriptionDraft::Inboxes::kPrivate);
      RETURN_IF_ERROR(draft.Add(request->subscription()));
      ASSIGN_OR_RETURN(const auto outcome, tables_.subscriptions->Put(draft, request->session()));
      response->set_revision(outcome.revision);
      ASSIGN_OR_RETURN(*response->mutable_report(),
                       peers_.Describe(request->subscription(), request->session()));
      return absl::OkStatus();
    });
  }

  grpc::Status DeleteTransient(grpc::ServerContext*, const api::DeleteTransientRequest* request,
                               api::DeleteTransientResponse*) override {
    return rpc::Handle([&] {
      RETURN_IF_ERROR(CheckSession(request->session()));
      return tables_.subscriptions
          ->Delete({request->name()}, /*allow_missing=*/true, request->session())
          .status();
    });
  }

 private:
  static absl::Status CheckSession(Session session) {
    return session == kDurable ? InvalidArgument("the request has no session") : absl::OkStatus();
  }

  Tables& tables_;
  const Peers& peers_;
  Sweeper sweeper_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeStoreService(Tables& tables, const Peers& peers) {
  return std::make_unique<StoreService>(tables, peers);
}

}  // namespace owlpost::store
