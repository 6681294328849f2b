#include "cli/offline/offline_knowledge.h"

#include <utility>

#include "cli/io/input_options.h"
#include "cli/output/report_printer.h"

namespace owlpost::cli {

std::vector<Option> KnowledgeFlags::After(std::vector<Option> own) {
  own.push_back({.name = "--knowledge",
                 .target = &files,
                 .help = "An ontology or facts; may be repeated",
                 .value_name = "FILE"});
  return AfterFiles(std::move(own));
}

std::vector<Option> KnowledgeFlags::AfterFiles(std::vector<Option> own) {
  own.push_back({.name = "--reasoning",
                 .target = &reasoning,
                 .help = "How much follows from what is stated",
                 .value_name = "MODE",
                 .choices = {"owl", "rdfs", "none"}});
  return WithInputOptions(input, classify.After(std::move(own)));
}

reasoner::Mode KnowledgeFlags::mode() const {
  if (reasoning == "none") return reasoner::Mode::kNone;
  return reasoning == "rdfs" ? reasoner::Mode::kRdfs : reasoner::Mode::kOwl;
}

absl::StatusOr<rdf::Change> ReadStatements(const std::vector<std::string>& paths, InputFiles& files,
                                           rdf::Dictionary& dictionary) {
  rdf::Change change;
  std::vector<rdf::TermId> ids;
  const auto add = [&](const rdf::QuadBatch& part) {
    ids.assign(1, rdf::kNoTerm);
    for (rdf::TermId n = 1; n <= part.terms.size(); ++n) {
      ids.push_back(dictionary.Intern(part.terms[n], part.terms.hash(n)));
    }
    for (const auto& [triple, graph] : part.quads)
      change.added.push_back({rdf::Renumber(triple, ids), ids[graph]});
    return absl::OkStatus();
  };
  for (const std::string& path : paths) RETURN_IF_ERROR(files.ReadKnowledge(path, add));
  return change;
}

absl::StatusOr<OfflineKnowledge> OfflineKnowledge::Load(const KnowledgeFlags& flags) {
  ASSIGN_OR_RETURN(InputFiles files, InputFiles::Create(flags.input));
  auto dictionary = std::make_unique<rdf::Dictionary>();
  ASSIGN_OR_RETURN(rdf::Change change, ReadStatements(flags.files, files, *dictionary));
  RETURN_IF_ERROR(flags.classify.AddHierarchy(*dictionary, change.added));
  reasoner::Reasoner reasoner(*dictionary, flags.mode());
  for (const std::string& line : DescribeProblems(reasoner.Apply(change, 1))) PrintMessage(line);
  return OfflineKnowledge{std::move(files), std::move(dictionary), reasoner.snapshot()};
}

}  // namespace owlpost::cli
