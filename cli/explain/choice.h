#pragma once

#include <string>
#include <vector>

#include "cli/io/input_files.h"
#include "cli/io/query_files.h"

// Picks the one subscription and the one event to explain, out of files that may hold many. Where
// the choice is missing or wrong, the error lists some that could be made.
namespace owlpost::cli {

// `name` may be empty if `path` has only one.
absl::StatusOr<QueryText> ChooseSubscription(const std::string& path, const std::string& name,
                                             const std::string& base);

struct ChosenEvent {
  rdf::EventBatch batch;             // Of that event alone.
  std::vector<std::string> dropped;  // The warnings that reading it gave.
};

// `id` may be empty if `path` has only one. A line of JSON may be given by its number alone.
absl::StatusOr<ChosenEvent> ChooseEvent(InputFiles& files, const std::string& path,
                                        const std::string& id);

}  // namespace owlpost::cli
