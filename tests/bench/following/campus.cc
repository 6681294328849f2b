#include "tests/bench/following/campus.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include "cli/offline/offline_knowledge.h"

namespace owlpost::bench {

Campus::Campus(const std::string& path) {
  cli::InputFiles files = cli::InputFiles::Create({}).value();
  const absl::StatusOr<rdf::Change> read = cli::ReadStatements({path}, files, dictionary);
  if (!read.ok()) {
    cli::PrintMessage(FromAbsl(read.status().message()));
    std::exit(1);
  }
  std::vector<knowledge::Statement> statements;
  statements.reserve(read->added.size());
  for (const rdf::Quad& quad : read->added) statements.push_back({quad});
  maker_.Start(std::move(statements), {.revision = 1});
  while (dictionary.Find(rdf::OwnedTerm::Iri(Cat(kCampus, "room", rooms_ + 1)))) ++rooms_;
}

rdf::TermId Campus::Iri(std::string_view local_name) {
  return dictionary.Intern(rdf::OwnedTerm::Iri(Cat(kCampus, local_name)));
}

void Campus::Toggle(const rdf::Triple& triple) {
  knowledge::Difference<knowledge::Statement> change;
  const bool stated = feed.Latest()->knowledge.stated.Contains({triple});
  (stated ? change.removed : change.added).push_back({{triple}});
  maker_.Apply(std::move(change), {.revision = feed.Latest()->number() + 1});
}

}  // namespace owlpost::bench
