#include "cli/offline/query_command.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "cli/offline/offline_knowledge.h"
#include "cli/output/report_printer.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/algebra/constants.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/row_writer.h"
#include "common/sparql/update/apply.h"

namespace owlpost::cli {
namespace {

constexpr size_t kBytesToPrintAtOnce = size_t{64} << 10;

struct QueryFlags {
  std::string query;
  std::string update;
  std::string output = "json";
  bool no_union = false;
  KnowledgeFlags knowledge;
};

rdf::QuadSet QuadSetOf(const std::vector<rdf::Quad>& quads) {
  rdf::MutableQuadSet set;
  set.InsertAll(quads);
  return set.Snapshot();
}

// The statements of the files, after the update if there is one.
absl::StatusOr<std::vector<rdf::Quad>> ReadUpdatedStatements(const QueryFlags& flags,
                                                             rdf::Dictionary& dictionary) {
  QueryText text;
  absl::StatusOr<sparql::Update> update = sparql::Update();
  if (!flags.update.empty()) {
    ASSIGN_OR_RETURN(text, ReadQueryFile(flags.update, flags.knowledge.input.base));
    update = sparql::ParseUpdate(text.text, text.base);
    RETURN_IF_ERROR(At(text.place, update.status()));
  }
  ASSIGN_OR_RETURN(InputFiles files, InputFiles::Create(flags.knowledge.input));
  ASSIGN_OR_RETURN(rdf::Change read, ReadStatements(flags.knowledge.files, files, dictionary));
  std::vector<rdf::Quad> quads = std::move(read.added);
  if (update->operations.empty()) return quads;

  const absl::StatusOr<rdf::Change> change = sparql::ChangeOf(
      *update, QuadSetOf(quads), dictionary,
      {.union_default_graph = !flags.no_union, .blank_scope = "u", .now = absl::Now()});
  RETURN_IF_ERROR(At(text.place, change.status()));
  std::erase_if(quads, [&](const rdf::Quad& quad) {
    return std::ranges::binary_search(change->removed, quad);
  });
  quads.insert(quads.end(), change->added.begin(), change->added.end());
  return quads;
}

absl::StatusOr<rdf::Knowledge> KnowledgeOf(std::vector<rdf::Quad> quads, const QueryFlags& flags,
                                           rdf::Dictionary& dictionary) {
  const auto is_named = [](const rdf::Quad& quad) { return quad.graph != rdf::kNoTerm; };
  std::optional<rdf::QuadSet> all_graphs;
  if (flags.no_union && std::ranges::any_of(quads, is_named)) {
    all_graphs = QuadSetOf(quads);
    std::erase_if(quads, is_named);
  }
  RETURN_IF_ERROR(flags.knowledge.classify.AddHierarchy(dictionary, quads));
  reasoner::Reasoner reasoner(dictionary, flags.knowledge.mode());
  const reasoner::Report report = reasoner.Apply({.added = std::move(quads)}, 1);
  for (const std::string& line : DescribeProblems(report)) PrintMessage(line);
  rdf::Knowledge knowledge = reasoner.snapshot()->knowledge;
  if (all_graphs) knowledge.stated = *all_graphs;
  return knowledge;
}

absl::Status PrintRowsAsTheyCome(const QueryJob& job, const sparql::Evaluation& evaluation) {
  std::string out;
  sparql::RowWriter writer(sparql::ColumnNames(job.query.plan), job.format, job.query.prefixes,
                           out);
  std::vector<rdf::Term> row(job.query.plan.select.projection.size());
  absl::Status status;
  sparql::Evaluator().Stream(evaluation, [&](const rdf::TermId* cells) {
    for (size_t n = 0; n < row.size(); ++n) {
      row[n] = cells[n] == rdf::kNoTerm ? rdf::Term() : (*evaluation.terms)[cells[n]];
    }
    writer.Add(row);
    if (out.size() < kBytesToPrintAtOnce) return true;
    status = PrintResults(out);
    out.clear();
    return status.ok();
  });
  RETURN_IF_ERROR(status);
  writer.Finish();
  return PrintResults(out);
}

absl::Status QueryOffline(const QueryJob& job, const QueryFlags& flags) {
  const auto dictionary = std::make_unique<rdf::Dictionary>();
  ASSIGN_OR_RETURN(std::vector<rdf::Quad> quads, ReadUpdatedStatements(flags, *dictionary));
  ASSIGN_OR_RETURN(const rdf::Knowledge knowledge,
                   KnowledgeOf(std::move(quads), flags, *dictionary));

  rdf::TermScope terms(*dictionary);
  const std::vector<rdf::TermId> constants = sparql::InternAll(job.query.constants, terms);
  const rdf::EventGraph no_event;
  const rdf::World world(knowledge, no_event, terms);
  const sparql::Evaluation evaluation = {&job.query.plan, constants.data(), &world, &terms,
                                         absl::Now()};
  if (job.query.plan.form == sparql::QueryForm::kSelect)
    return PrintRowsAsTheyCome(job, evaluation);

  sparql::Answer answer;
  sparql::Evaluator().Run(evaluation, answer);
  std::string out;
  sparql::AppendAnswer(job.query, answer, terms, job.format, out);
  return PrintResults(out);
}

absl::Status RunQuery(const QueryFlags& flags, const RemoteQuery& remote) {
  const bool offline = !flags.knowledge.files.empty();
  if (!offline && !remote.run) return UsageError("give the files to query with --knowledge");
  if (!offline && !flags.update.empty()) {
    return UsageError("--update needs --knowledge; `owlpost update` changes a server's knowledge");
  }
  if (!offline && !flags.knowledge.reasoning.empty()) {
    return UsageError(
        "--reasoning needs --knowledge; a server reasons as `owlpost serve` was told");
  }
  QueryJob job = {.format = *sparql::FindResultFormat(flags.output), .no_union = flags.no_union};
  ASSIGN_OR_RETURN(job.text, ReadQueryFile(flags.query, flags.knowledge.input.base));
  absl::StatusOr<sparql::Query> query = sparql::ParseQuery(job.text.text, job.text.base);
  RETURN_IF_ERROR(At(job.text.place, query.status()));
  job.query = *std::move(query);
  return offline ? QueryOffline(job, flags) : remote.run(job);
}

}  // namespace

Command QueryCommand(RemoteQuery remote) {
  auto flags = std::make_shared<QueryFlags>();
  flags->knowledge.input.format_overrides_knowledge = true;
  flags->knowledge.reasoning.clear();  // Still owl, but told apart from a flag that says so.
  std::vector<Option> options = flags->knowledge.After(
      {{.name = "QUERY",
        .target = &flags->query,
        .help = "The query's file, or - for standard input",
        .required = true},
       {.name = "--output",
        .target = &flags->output,
        .help = "How to print rows; a graph is N-Triples, unless this is table",
        .value_name = "FORMAT",
        .choices = {"json", "table", "csv", "tsv"}},
       {.name = "--no-union",
        .target = &flags->no_union,
        .help = "Make the default graph the unnamed graph alone, not the union of all graphs"},
       {.name = "--update",
        .target = &flags->update,
        .help = "A SPARQL update to apply first, in memory, to the files of --knowledge",
        .value_name = "FILE"}});
  options.insert(options.end(), remote.options.begin(), remote.options.end());
  return {.name = "query",
          .summary = "Run a SPARQL query over knowledge and what follows from it",
          .example = "owlpost query --knowledge building.ttl --output table sensors.rq",
          .options = std::move(options),
          .run = [flags, remote = std::move(remote)] { return RunQuery(*flags, remote); }};
}

}  // namespace owlpost::cli
