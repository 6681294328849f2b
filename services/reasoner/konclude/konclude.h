#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Runs Konclude, a reasoner for all of OWL 2 DL, as a child process with no shell.
namespace owlpost::konclude {

struct Limits {
  uint64_t seconds = 600;
  uint64_t megabytes = 4096;
};

// An axiom of an answer, such as "SubClassOf", with the IRIs in it as they are spelled in XML.
struct Axiom {
  std::string kind;
  std::vector<std::string> iris;
};

struct Answer {
  bool consistent = true;
  std::vector<Axiom> axioms;  // None if the ontology is inconsistent.
};

// The program's path, or else FAILED_PRECONDITION, which says how to install it.
absl::StatusOr<std::string> FindProgram();

// `task` is "classification" or "realization". Konclude reads `ontology` from a file of that name,
// and fetches what it imports. Fails with DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED or INTERNAL.
absl::StatusOr<Answer> Run(const std::string& task, const std::string& file_name,
                           std::string_view ontology, const Limits& limits);

}  // namespace owlpost::konclude
