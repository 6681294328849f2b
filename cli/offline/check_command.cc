#include "cli/offline/commands.h"
#include "cli/offline/offline_knowledge.h"
#include "cli/output/report_printer.h"

namespace owlpost::cli {
namespace {

absl::Status RunCheck(const KnowledgeFlags& flags) {
  ASSIGN_OR_RETURN(InputFiles files, InputFiles::Create(flags.input));
  const auto dictionary = std::make_unique<rdf::Dictionary>();
  ASSIGN_OR_RETURN(rdf::Change change, ReadStatements(flags.files, files, *dictionary));
  const std::string read = Cat("read ", Counted(change.added.size(), "statement"), " from ",
                               Counted(flags.files.size(), "file"));
  RETURN_IF_ERROR(flags.classify.AddHierarchy(*dictionary, change.added));
  const reasoner::Report report = reasoner::Reasoner(*dictionary, flags.mode()).Apply(change, 1);

  std::string text =
      Cat(read, ": ", report.stated, " stated, ", report.closure, " with inferences\n");
  for (const std::string& line : DescribeProblems(report)) Append(text, Harmless(line), "\n");
  RETURN_IF_ERROR(PrintResults(text));
  const size_t found = report.contradictions.size();
  if (found == 0) return absl::OkStatus();
  return InvalidArgument("found ", found == reasoner::kMostContradictions ? "at least " : "",
                         Counted(found, "contradiction"));
}

}  // namespace

Command CheckCommand() {
  auto flags = std::make_shared<KnowledgeFlags>();
  return {.name = "check",
          .summary = "Report contradictions, missing imports and axioms that are not used in full",
          .example = "owlpost check ontology.ttl building.ttl",
          .options = flags->AfterFiles({{.name = "FILE",
                                         .target = &flags->files,
                                         .help = "Ontologies and facts, or - for standard input",
                                         .required = true}}),
          .run = [flags] {
            flags->input.format_overrides_knowledge = true;
            return RunCheck(*flags);
          }};
}

}  // namespace owlpost::cli
