#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/classify/classify_flags.h"
#include "cli/command/command.h"
#include "cli/io/input_files.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::cli {

// The flags of every command that reasons with no server.
struct KnowledgeFlags {
  // `own` followed by --knowledge, --reasoning, --classify, --format, --base and --context.
  std::vector<Option> After(std::vector<Option> own);

  // The same without --knowledge, where `own` names the files.
  std::vector<Option> AfterFiles(std::vector<Option> own);

  reasoner::Mode mode() const;

  std::vector<std::string> files;
  std::string reasoning = "owl";
  InputFlags input;
  ClassifyFlags classify;
};

// The statements of the files. Triples go to the unnamed graph, and quads keep their graphs.
absl::StatusOr<rdf::Change> ReadStatements(const std::vector<std::string>& paths, InputFiles& files,
                                           rdf::Dictionary& dictionary);

// The knowledge that the flags name, with its closure.
struct OfflineKnowledge {
  // Prints what the reasoner has to report.
  static absl::StatusOr<OfflineKnowledge> Load(const KnowledgeFlags& flags);

  InputFiles files;  // For the command's other inputs.
  std::unique_ptr<rdf::Dictionary> dictionary;
  std::shared_ptr<const reasoner::Snapshot> snapshot;
};

}  // namespace owlpost::cli
