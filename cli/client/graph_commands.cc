#include "absl/container/flat_hash_set.h"
#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"
#include "cli/client/transaction_flags.h"
#include "common/rdf/formats/writer.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::cli {
namespace {

struct GraphFlags {
  std::vector<std::string> iris;
  bool unnamed = false;
  std::string output = "json";
  client::TransactionOptions transaction;
  ServerFlag server;
};

// The unnamed graph is the empty string.
absl::StatusOr<std::vector<std::string>> ChosenGraphs(const GraphFlags& flags) {
  std::vector<std::string> graphs = flags.iris;
  for (const std::string& iri : graphs) RETURN_IF_ERROR(At("the graph's name", rdf::CheckIri(iri)));
  if (flags.unnamed) graphs.emplace_back();
  return graphs;
}

std::string GraphLabel(rdf::Term name) {
  return name.empty() ? "" : Cat(name.is_blank() ? "_:" : "", name.text());
}

// A graph exists only while it has a statement, so this catches a mistyped name.
absl::Status CheckGraphsExist(const std::vector<std::string>& iris, const client::Client& client) {
  if (iris.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const client::GraphList list, client.knowledge().ListGraphs());
  absl::flat_hash_set<std::string> stored;
  for (const client::GraphList::Graph& graph : list.graphs) stored.insert(GraphLabel(graph.name));
  for (const std::string& iri : iris) {
    if (!stored.contains(iri))
      return absl::NotFoundError(Cat("there is no graph <", iri, ">; `owlpost graphs` lists them"));
  }
  return absl::OkStatus();
}

absl::Status RunListGraphs(const GraphFlags& flags) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  ASSIGN_OR_RETURN(const client::GraphList list, client.knowledge().ListGraphs());
  Listing listing(flags.output, {"graph", "statements", "revision"});
  for (const auto& [name, statements] : list.graphs) {
    RETURN_IF_ERROR(listing.Add({GraphLabel(name), statements, list.revision}));
  }
  return listing.Flush();
}

absl::Status RunDropGraphs(const GraphFlags& flags) {
  ASSIGN_OR_RETURN(const std::vector<std::string> graphs, ChosenGraphs(flags));
  if (graphs.empty()) return UsageError("name a graph to drop, or give --unnamed");
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  RETURN_IF_ERROR(CheckGraphsExist(flags.iris, client));
  client::Loader loader = client.NewLoader();
  for (const std::string& graph : graphs) RETURN_IF_ERROR(loader.Replace(graph));
  ASSIGN_OR_RETURN(const client::LoadReport report, loader.Commit(flags.transaction));
  PrintChangeReport(report, Cat("removed ", Counted(report.removed, "statement")));
  return absl::OkStatus();
}

absl::Status RunExport(const GraphFlags& flags) {
  ASSIGN_OR_RETURN(const std::vector<std::string> graphs, ChosenGraphs(flags));
  client::Selection selection;
  for (const std::string& graph : graphs) {
    selection.graphs.push_back(graph.empty() ? rdf::OwnedTerm() : rdf::OwnedTerm::Iri(graph));
  }
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  RETURN_IF_ERROR(CheckGraphsExist(flags.iris, client));
  uint64_t statements = 0, revision = 0;
  std::string text;
  RETURN_IF_ERROR(client.knowledge().Export(selection, [&](const client::ExportPart& part) {
    revision = part.revision;
    statements += part.statements.quads.size();
    text.clear();
    for (const auto& [triple, graph] : part.statements.quads) {
      const rdf::Quad quad = {triple, graphs.size() == 1 ? rdf::kNoTerm : graph};
      rdf::AppendStatement(part.statements.terms, quad, text);
    }
    return PrintResults(text);
  }));
  PrintMessage(Cat("exported ", Counted(statements, "statement"), " (revision ", revision, ")"));
  return absl::OkStatus();
}

Option UnnamedOption(GraphFlags& flags) {
  return {.name = "--unnamed", .target = &flags.unnamed, .help = "The graph that has no name"};
}

}  // namespace

Command GraphsCommand() {
  auto flags = std::make_shared<GraphFlags>();
  const Command list{.name = "list",
                     .summary = "List the graphs, with their sizes",
                     .example = "owlpost graphs --output table",
                     .options = flags->server.After({OutputOption(flags->output)}),
                     .run = [flags] { return RunListGraphs(*flags); }};
  const Command drop{
      .name = "drop",
      .summary = "Remove all the statements of some graphs",
      .example = "owlpost graphs drop https://example.org/old-plan",
      .options = flags->server.After(WithTransactionOptions(
          flags->transaction,
          {{.name = "IRI", .target = &flags->iris, .help = "Their names"}, UnnamedOption(*flags)})),
      .run = [flags] { return RunDropGraphs(*flags); }};
  return {.name = "graphs",
          .summary = "List the server's graphs, or drop some",
          .example = list.example,
          .options = list.options,
          .run = list.run,
          .subcommands = {list, drop}};
}

Command ExportCommand() {
  auto flags = std::make_shared<GraphFlags>();
  return {.name = "export",
          .summary = "Print the server's stated knowledge as N-Quads, or one graph as N-Triples",
          .example = "owlpost export > knowledge.nq",
          .options = flags->server.After({{.name = "--graph",
                                           .target = &flags->iris,
                                           .help = "Only this graph; it may be repeated",
                                           .value_name = "IRI"},
                                          UnnamedOption(*flags)}),
          .run = [flags] { return RunExport(*flags); }};
}

}  // namespace owlpost::cli
