#include <utility>

#include "common/base/status.h"
#include "common/rpc/status.h"
#include "common/sparql/parse/parser.h"
#include "common/storage/backup.h"
#include "owlpost/v1/backup.grpc.pb.h"
#include "owlpost/v1/context.grpc.pb.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "services/subscription_store/knowledge/load_draft.h"
#include "services/subscription_store/knowledge/patch.h"
#include "services/subscription_store/knowledge/update.h"
#include "services/subscription_store/rpc/read_parts.h"
#include "services/subscription_store/rpc/services.h"

namespace owlpost::store {
namespace {

class KnowledgeService final : public v1::KnowledgeService::Service {
 public:
  explicit KnowledgeService(KnowledgeTable& table) : table_(table) {}

  grpc::Status Load(grpc::ServerContext*, grpc::ServerReader<v1::LoadRequest>* reader,
                    v1::LoadResponse* response) override {
    return rpc::Handle([&] {
      LoadDraft draft(table_.dictionary(), table_.ContextResolver());
      v1::TransactionOptions options;
      RETURN_IF_ERROR(ReadParts(*reader, [&](const v1::LoadRequest& part) {
        options = part.options();
        return draft.Add(part);
      }));
      *response = draft.summary();
      RETURN_IF_ERROR(
          Transact(options, *response, [&](const Basis& basis) { return draft.TakeEdit(basis); }));
      response->set_revision(response->outcome().revision());
      return absl::OkStatus();
    });
  }

  grpc::Status Update(grpc::ServerContext* call, const v1::UpdateRequest* request,
                      v1::UpdateResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(const sparql::Update update,
                       sparql::ParseUpdate(request->update(), request->base()));
      return Transact(request->options(), *response, [&](const Basis& basis) {
        sparql::Allowance allowance(request->timeout_millis(),
                                    [call] { return call->IsCancelled(); });
        return PlanUpdate(update, request->no_union(), basis, table_.dictionary(), allowance);
      });
    });
  }

  grpc::Status Patch(grpc::ServerContext*, const v1::PatchRequest* request,
                     v1::PatchResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(rdf::Change patch, ReadPatch(*request, table_.dictionary()));
      return Transact(request->options(), *response, [&](const Basis& basis) {
        return Edit{NetChange(std::move(patch), basis.stated)};
      });
    });
  }

 private:
  template <typename Response>
  absl::Status Transact(const v1::TransactionOptions& options, Response& response,
                        absl::FunctionRef<absl::StatusOr<Edit>(const Basis&)> plan) {
    ASSIGN_OR_RETURN(KnowledgeTable::Committed committed, table_.Transact(options, plan));
    *response.mutable_outcome() = std::move(committed.outcome);
    *response.mutable_report() = std::move(committed.report);
    return absl::OkStatus();
  }

  KnowledgeTable& table_;
};

class ContextService final : public v1::ContextService::Service {
 public:
  explicit ContextService(KnowledgeTable& table) : table_(table) {}

  grpc::Status PutContext(grpc::ServerContext*, const v1::PutContextRequest* request,
                          v1::PutContextResponse*) override {
    return rpc::ToGrpc(table_.PutContext(request->context()));
  }

  grpc::Status GetContext(grpc::ServerContext*, const v1::GetContextRequest* request,
                          v1::GetContextResponse* response) override {
    return rpc::Handle([&] {
      ASSIGN_OR_RETURN(*response->mutable_context(), table_.GetContext(request->url()));
      return absl::OkStatus();
    });
  }

  grpc::Status ListContexts(grpc::ServerContext*, const v1::ListContextsRequest*,
                            v1::ListContextsResponse* response) override {
    for (std::string& url : table_.ListContexts()) response->add_urls(std::move(url));
    return grpc::Status::OK;
  }

  grpc::Status DeleteContext(grpc::ServerContext*, const v1::DeleteContextRequest* request,
                             v1::DeleteContextResponse*) override {
    return rpc::ToGrpc(table_.DeleteContext(request->url()));
  }

 private:
  KnowledgeTable& table_;
};

class BackupService final : public v1::BackupService::Service {
 public:
  explicit BackupService(const storage::Store& storage) : storage_(storage) {}

  grpc::Status Backup(grpc::ServerContext*, const v1::BackupRequest*,
                      grpc::ServerWriter<v1::BackupResponse>* writer) override {
    v1::BackupResponse response;
    return rpc::ToGrpc(storage::WriteBackup(storage_, [&](std::string_view piece) {
      response.set_data(piece.data(), piece.size());
      return writer->Write(response) ? absl::OkStatus() : absl::CancelledError();
    }));
  }

 private:
  const storage::Store& storage_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeKnowledgeService(Tables& tables) {
  return std::make_unique<KnowledgeService>(*tables.knowledge);
}

std::unique_ptr<grpc::Service> MakeContextService(Tables& tables) {
  return std::make_unique<ContextService>(*tables.knowledge);
}

std::unique_ptr<grpc::Service> MakeBackupService(const storage::Store& storage) {
  return std::make_unique<BackupService>(storage);
}

}  // namespace owlpost::store
