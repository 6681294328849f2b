#include "cli/client/commands.h"
#include "cli/client/load_classifier.h"
#include "cli/client/server_flag.h"
#include "cli/client/transaction_flags.h"
#include "cli/io/input_options.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::cli {
namespace {

struct LoadFlags {
  std::vector<std::string> files;
  std::string graph;
  InputFlags input = {.format_overrides_knowledge = true};
  client::TransactionOptions transaction;
  ClassifyFlags classify;
  ServerFlag server;
};

// Standard input has no IRI, so its triples go to the unnamed graph.
std::string GraphFor(const LoadFlags& flags, const std::string& path) {
  return !flags.graph.empty() || path == "-" ? flags.graph : rdf::FileIri(path);
}

absl::Status RunLoad(const LoadFlags& flags) {
  if (!flags.graph.empty()) RETURN_IF_ERROR(At("--graph", rdf::CheckIri(flags.graph)));
  if (flags.classify.enabled) RETURN_IF_ERROR(konclude::FindProgram().status());
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  ASSIGN_OR_RETURN(InputFiles files, OpenInputs(flags.input, client));
  client::Loader loader = client.NewLoader();
  const auto classifier = flags.classify.enabled
                              ? std::make_unique<LoadClassifier>(flags.classify, client.knowledge())
                              : nullptr;
  uint32_t blank_scope = 0;
  for (const std::string& path : flags.files) {
    const std::string graph = GraphFor(flags, path);
    ++blank_scope;
    // The unnamed graph is not the input's own, so only statements for it replace it.
    if (!graph.empty()) {
      RETURN_IF_ERROR(loader.Replace(graph));
      if (classifier) classifier->Replace(graph);
    }
    RETURN_IF_ERROR(files.ReadKnowledge(path, [&](const rdf::QuadBatch& part) {
      if (classifier) classifier->Add(part, graph);
      return loader.Add(part, graph, blank_scope);
    }));
  }
  if (classifier) RETURN_IF_ERROR(classifier->AddHierarchyTo(loader));
  ASSIGN_OR_RETURN(const client::LoadReport report, loader.Commit(flags.transaction));
  for (const std::string& warning : report.warnings) PrintMessage(Cat("warning: ", warning));
  PrintChangeReport(report, Cat("loaded ", Counted(report.statements, "statement")));
  return classifier ? classifier->Confirm() : absl::OkStatus();
}

}  // namespace

Command LoadCommand() {
  auto flags = std::make_shared<LoadFlags>();
  return {
      .name = "load",
      .summary = "Load ontologies and facts into the server, all or nothing",
      .example = "owlpost load ontology.ttl building.ttl",
      .options = flags->server.After(WithInputOptions(
          flags->input,
          WithTransactionOptions(
              flags->transaction,
              flags->classify.After(
                  {{.name = "FILE",
                    .target = &flags->files,
                    .help = "Files of knowledge, or - for standard input",
                    .required = true},
                   {.name = "--graph",
                    .target = &flags->graph,
                    .help = "The graph that the triples replace, in place of each file's own IRI",
                    .value_name = "IRI"}})))),
      .run = [flags] { return RunLoad(*flags); }};
}

}  // namespace owlpost::cli
