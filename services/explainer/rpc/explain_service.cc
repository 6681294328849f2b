#include "services/explainer/rpc/explain_service.h"

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/explanation/wire/wire.h"
#include "common/rdf/lexical/text.h"
#include "common/rpc/status.h"
#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "common/sparql/parse/parser.h"
#include "owlpost/v1/explain.grpc.pb.h"
#include "owlpost/v1/subscription.pb.h"
#include "services/explainer/core/explainer.h"

namespace owlpost::explainer {
namespace {

using Warnings = google::protobuf::RepeatedPtrField<std::string>;

absl::Status ReadCompact(const v1::EventBatch& message, rdf::EventBatch& batch) {
  RETURN_IF_ERROR(wire::CheckCounts(message));
  if (message.ids_size() != 1)
    return InvalidArgument("give one event to explain, not ", message.ids_size());
  wire::TermList terms;
  RETURN_IF_ERROR(terms.ReadUntrusted(message.terms()));
  for (int at = 0; at < message.triples_size(); at += 3) {
    const rdf::Triple numbers = wire::TripleAt(message.triples(), at);
    RETURN_IF_ERROR(At(Cat("event ", rdf::Excerpt(message.ids(0))), terms.CheckTriple(numbers)));
    batch.triples.push_back({batch.terms.Intern(terms[numbers.s]),
                             batch.terms.Intern(terms[numbers.p]),
                             batch.terms.Intern(terms[numbers.o])});
  }
  batch.events.push_back({message.ids(0), 0, static_cast<uint32_t>(batch.triples.size())});
  return absl::OkStatus();
}

absl::Status ReadDocument(const v1::Document& document, const reasoner::Version& version,
                          rdf::EventBatch& batch, Warnings& dropped) {
  ASSIGN_OR_RETURN(rdf::ReadOptions options, wire::ReadOptionsFor(document));
  options.context_cache = version.contexts.get();
  options.warn = [&](std::string_view message) { wire::AddWarning(message, dropped); };
  return At(Cat("event ", rdf::Excerpt(document.id())),
            rdf::AppendEvent(document.content(), options, document.id(), batch));
}

class ExplainService final : public v1::ExplainService::Service {
 public:
  explicit ExplainService(Surroundings surroundings) : around_(std::move(surroundings)) {}

  grpc::Status Explain(grpc::ServerContext* call, const v1::ExplainRequest* request,
                       v1::ExplainResponse* response) override {
    return rpc::Handle([&]() -> absl::Status {
      if (request->event_case() == v1::ExplainRequest::EVENT_NOT_SET) {
        return InvalidArgument("give an event, as a batch or as a document");
      }
      ASSIGN_OR_RETURN(sparql::Query query, QueryOf(*request));
      ASSIGN_OR_RETURN(const auto version, around_.knowledge_in_force());
      rdf::EventBatch batch;
      Warnings dropped;
      for (const std::string& warning : request->dropped()) wire::AddWarning(warning, dropped);
      RETURN_IF_ERROR(request->has_batch()
                          ? ReadCompact(request->batch(), batch)
                          : ReadDocument(request->document(), *version, batch, dropped));
      const Question question = {
          .subscription = request->subscription().empty() ? "the query" : request->subscription(),
          .query = std::move(query),
          .batch = batch,
          .event = batch.events[0],
          .dropped = {dropped.begin(), dropped.end()},
          .mode = around_.mode,
          .limits = around_.limits,
          .now = absl::Now(),
          .solutions = request->solutions() == 0 ? kDefaultSolutions : request->solutions(),
          .is_cancelled = [call] { return call->IsCancelled(); }};
      ASSIGN_OR_RETURN(const explanation::Explanation answer,
                       explainer::Explain(*version->snapshot, around_.dictionary, question));
      *response->mutable_explanation() = ToProto(answer);
      return absl::OkStatus();
    });
  }

 private:
  absl::StatusOr<sparql::Query> QueryOf(const v1::ExplainRequest& request) const {
    if (!request.query().empty()) return sparql::ParseSubscription(request.query(), request.base());
    if (request.subscription().empty())
      return InvalidArgument("give a query, or a subscription's name");
    v1::Subscription stored;
    RETURN_IF_ERROR(around_.get_subscription(request.subscription(), stored));
    return sparql::ParseSubscription(stored.query(), stored.base());
  }

  const Surroundings around_;
};

}  // namespace

std::shared_ptr<grpc::Service> MakeExplainService(Surroundings surroundings) {
  return std::make_shared<ExplainService>(std::move(surroundings));
}

}  // namespace owlpost::explainer
