// Reads a file as the commands do, and keeps nothing. Prints how many events or statements it held,
// and the peak memory in MB.

#include <sys/resource.h>

#include <iostream>
#include <string>
#include <vector>

#include "cli/io/input_files.h"
#include "common/base/status.h"

namespace owlpost {
namespace {

absl::StatusOr<size_t> CountItems(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) return InvalidArgument("usage: events|knowledge FILE [CONTEXT]...");
  ASSIGN_OR_RETURN(cli::InputFiles files,
                   cli::InputFiles::Create({.contexts = {arguments.begin() + 2, arguments.end()}}));
  size_t count = 0;
  const auto count_events = [&](const rdf::EventBatch& batch) {
    count += batch.events.size();
    return absl::OkStatus();
  };
  const auto count_quads = [&](const rdf::QuadBatch& part) {
    count += part.quads.size();
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(arguments[0] == "events" ? files.ReadEvents(arguments[1], count_events)
                                           : files.ReadKnowledge(arguments[1], count_quads));
  RETURN_IF_ERROR(files.BadEventsStatus());
  return count;
}

}  // namespace
}  // namespace owlpost

int main(int argc, char** argv) {
  const absl::StatusOr<size_t> count = owlpost::CountItems({argv + 1, argv + argc});
  if (!count.ok()) {
    std::cerr << count.status().message() << '\n';
    return 1;
  }
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << *count << ' ' << usage.ru_maxrss / 1024 << '\n';
}
