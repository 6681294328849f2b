#pragma once

#include <vector>

#include "cli/command/command.h"
#include "common/rdf/dictionary.h"
#include "services/reasoner/konclude/konclude.h"

namespace owlpost::cli {

struct ClassifyFlags {
  // `own` followed by --classify and its limits.
  std::vector<Option> After(std::vector<Option> own);

  // If --classify was given, adds to the unnamed graph of `statements` the class hierarchy that
  // Konclude finds in them, and prints what it found.
  absl::Status AddHierarchy(const rdf::Dictionary& dictionary,
                            std::vector<rdf::Quad>& statements) const;

  bool enabled = false;
  konclude::Limits limits;
};

}  // namespace owlpost::cli
