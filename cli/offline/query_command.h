#pragma once

#include <functional>
#include <vector>

#include "cli/command/command.h"
#include "cli/io/query_files.h"
#include "common/sparql/results/results.h"

namespace owlpost::cli {

// What `owlpost query` was asked, read and checked.
struct QueryJob {
  QueryText text;
  sparql::Query query;
  sparql::ResultFormat format = sparql::ResultFormat::kJson;
  bool no_union = false;
};

// Answers `owlpost query` when no --knowledge is given.
struct RemoteQuery {
  std::vector<Option> options;
  std::function<absl::Status(const QueryJob&)> run;
};

Command QueryCommand(RemoteQuery remote = {});

}  // namespace owlpost::cli
