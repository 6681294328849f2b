#include "sdk/cpp/knowledge.h"

#include <grpcpp/channel.h>

#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/v1/knowledge.grpc.pb.h"
#include "owlpost/v1/query.grpc.pb.h"
#include "sdk/cpp/internal/calls.h"
#include "sdk/cpp/internal/transaction.h"

namespace owlpost::client {
namespace {

using Reads = v1::QueryService::Stub;
using Writes = v1::KnowledgeService::Stub;
using TermNumbers = google::protobuf::RepeatedField<uint32_t>;

template <typename Request>
void SetSparqlOptions(const SparqlOptions& options, Request& request) {
  request.set_base(options.base);
  request.set_no_union(options.no_union);
  const absl::Duration timeout = absl::Ceil(options.timeout, absl::Milliseconds(1));
  request.set_timeout_millis(std::max<int64_t>(0, absl::ToInt64Milliseconds(timeout)));
}

template <typename Request, typename Response>
absl::StatusOr<ChangeReport> Transact(const Connection& connection,
                                      Method<Writes, Request, Response> method, Request& request,
                                      const TransactionOptions& transaction) {
  ASSIGN_OR_RETURN(const auto writer, BeginTransaction(transaction, *request.mutable_options()));
  ASSIGN_OR_RETURN(const Response response, Call(connection, method, request));
  return FromProto(response.outcome(), response.report());
}

absl::Status MalformedAnswer() { return absl::InternalError("the server's answer is malformed"); }

absl::Status ResolveTerms(const wire::TermList& terms, const TermNumbers& numbers,
                          std::vector<rdf::Term>& resolved) {
  resolved.clear();
  for (const uint32_t number : numbers) {
    if (number > terms.size()) return MalformedAnswer();
    resolved.push_back(terms[number]);
  }
  return absl::OkStatus();
}

absl::StatusOr<ExportPart> DecodeExportPart(const v1::ExportResponse& response) {
  ExportPart part = {.revision = response.revision()};
  ASSIGN_OR_RETURN(part.statements, wire::Decode(response.quads()));
  wire::TermList terms;
  std::vector<rdf::Term> authors;
  RETURN_IF_ERROR(terms.Read(response.quads().terms()));
  RETURN_IF_ERROR(ResolveTerms(terms, response.authors(), authors));
  for (const rdf::Term author : authors) {
    part.authors.emplace_back(author.empty() ? "" : author.text());
  }
  return part;
}

}  // namespace

absl::StatusOr<ChangeReport> KnowledgeClient::Update(const std::string& update,
                                                     const TransactionOptions& transaction,
                                                     const SparqlOptions& options) const {
  RETURN_IF_ERROR(CheckText({update, options.base}));
  v1::UpdateRequest request;
  request.set_update(update);
  SetSparqlOptions(options, request);
  return Transact(*connection_, &Writes::Update, request, transaction);
}

absl::StatusOr<ChangeReport> KnowledgeClient::Patch(const rdf::QuadBatch& remove,
                                                    const rdf::QuadBatch& add,
                                                    const TransactionOptions& transaction) const {
  v1::PatchRequest request;
  wire::Encode(remove, *request.mutable_remove());
  wire::Encode(add, *request.mutable_add());
  return Transact(*connection_, &Writes::Patch, request, transaction);
}

absl::Status KnowledgeClient::Query(const std::string& query,
                                    absl::FunctionRef<absl::Status(const QueryPart&)> visit,
                                    const SparqlOptions& options) const {
  RETURN_IF_ERROR(CheckText({query, options.base}));
  v1::QueryRequest request;
  request.set_query(query);
  SetSparqlOptions(options, request);
  wire::TermList terms;
  std::vector<rdf::Term> cells, graph;
  return CallForStream(*connection_, &Reads::Query, request, [&](const v1::QueryResponse& part) {
    const std::vector<std::string_view> variables(part.variables().begin(), part.variables().end());
    RETURN_IF_ERROR(terms.Read(part.terms()));
    RETURN_IF_ERROR(ResolveTerms(terms, part.cells(), cells));
    RETURN_IF_ERROR(ResolveTerms(terms, part.triples(), graph));
    if (cells.size() != part.rows() * variables.size() || graph.size() % 3 != 0) {
      return MalformedAnswer();
    }
    return visit({{.form = static_cast<notification::Form>(part.form()),
                   .variables = variables,
                   .rows = part.rows(),
                   .cells = cells,
                   .graph = graph},
                  part.revision()});
  });
}

absl::Status KnowledgeClient::Export(
    const Selection& selection, absl::FunctionRef<absl::Status(const ExportPart&)> visit) const {
  const auto bytes_of = [](rdf::Term term) { return std::string(term.bytes()); };
  v1::ExportRequest request;
  request.set_subject(bytes_of(selection.subject));
  request.set_predicate(bytes_of(selection.predicate));
  request.set_object(bytes_of(selection.object));
  for (const rdf::Term graph : selection.graphs) request.add_graphs(bytes_of(graph));
  request.set_with_authors(selection.with_authors);
  return CallForStream(*connection_, &Reads::Export, request,
                       [&](const v1::ExportResponse& response) -> absl::Status {
                         ASSIGN_OR_RETURN(const ExportPart part, DecodeExportPart(response));
                         return visit(part);
                       });
}

absl::StatusOr<GraphList> KnowledgeClient::ListGraphs() const {
  GraphList list;
  const auto add = [&](const v1::ListGraphsResponse& part) {
    list.revision = part.revision();
    for (const auto& graph : part.graphs()) {
      list.graphs.push_back(
          {rdf::OwnedTerm(rdf::Term::FromBytes(graph.name())), graph.statements()});
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(CallForStream(*connection_, &Reads::ListGraphs, v1::ListGraphsRequest(), add));
  return list;
}

}  // namespace owlpost::client
