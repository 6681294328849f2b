#pragma once

#include <string_view>

#include "absl/status/statusor.h"

namespace owlpost::rdf {

enum class Format {
  kTurtle,
  kTriG,
  kNTriples,
  kNQuads,
  kRdfXml,
  kJsonLd,     // Also plain JSON, given a context.
  kJsonLines,  // One such document a line.
};

// The name that --format takes, such as "turtle".
std::string_view NameOf(Format format);
std::string_view MediaTypeOf(Format format);

// Takes a name, an extension or a media type, in any case. The error lists the names.
absl::StatusOr<Format> ParseFormat(std::string_view name);

// Whether each graph of a document is an event of its own.
inline bool HasGraphEvents(Format format) {
  return format == Format::kTriG || format == Format::kNQuads;
}

}  // namespace owlpost::rdf
