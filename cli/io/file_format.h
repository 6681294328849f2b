#pragma once

#include <optional>
#include <string>

#include "cli/io/file_source.h"
#include "common/rdf/formats/format.h"

namespace owlpost::cli {

// The format that a file's extension gives, if it gives one. Ontologies are saved as .owl, .rdf and
// .rdfs in any syntax, so for those it looks at the start of `source`.
absl::StatusOr<std::optional<rdf::Format>> FormatOfFile(const std::string& path,
                                                        FileSource& source);

}  // namespace owlpost::cli
