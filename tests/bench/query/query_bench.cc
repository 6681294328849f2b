// Usage: query_bench KNOWLEDGE < QUERIES
// Loads once, with no reasoning. For each line of input, a SELECT, it prints the CPU seconds that
// parsing it, evaluating it and writing its rows as TSV take, and the number of rows.

#include <ctime>
#include <iostream>
#include <string>

#include "cli/offline/offline_knowledge.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/algebra/constants.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/results.h"

namespace owlpost {
namespace {

absl::Status TimeQueries(const std::string& path) {
  ASSIGN_OR_RETURN(const cli::OfflineKnowledge loaded,
                   cli::OfflineKnowledge::Load({.files = {path}, .reasoning = "none"}));
  for (std::string text; std::getline(std::cin, text);) {
    const std::clock_t start = std::clock();
    ASSIGN_OR_RETURN(const sparql::Query query, sparql::ParseQuery(text));
    rdf::TermScope terms(*loaded.dictionary);
    const std::vector<rdf::TermId> constants = sparql::InternAll(query.constants, terms);
    const rdf::EventGraph no_event;
    const rdf::World world(loaded.snapshot->knowledge, no_event, terms);
    sparql::Answer answer;
    sparql::Evaluator().Run({&query.plan, constants.data(), &world, &terms}, answer);
    std::string out;
    sparql::AppendAnswer(query, answer, terms, sparql::ResultFormat::kTsv, out);
    std::cout << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << ' '
              << answer.table.rows << '\n';
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace owlpost

int main(int argc, char** argv) {
  const absl::Status status = argc == 2 ? owlpost::TimeQueries(argv[1])
                                        : absl::InvalidArgumentError("give one knowledge file");
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
