#include "common/rdf/formats/format.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

struct FormatNames {
  Format format;
  std::string_view name;
  std::string_view media_type;
  std::string_view others[6];
};

constexpr FormatNames kFormats[] = {
    {Format::kTurtle, "turtle", "text/turtle", {"ttl", "n3", "text/n3", "application/x-turtle"}},
    {Format::kTriG, "trig", "application/trig", {}},
    {Format::kNTriples, "ntriples", "application/n-triples", {"nt", "n-triples"}},
    {Format::kNQuads, "nquads", "application/n-quads", {"nq", "n-quads"}},
    {Format::kRdfXml,
     "rdfxml",
     "application/rdf+xml",
     {"rdf", "rdfs", "owl", "xml", "rdf/xml", "rdf-xml"}},
    {Format::kJsonLd,
     "jsonld",
     "application/ld+json",
     {"json", "json-ld", "application/json", "application/activity+json"}},
    {Format::kJsonLines,
     "jsonl",
     "application/x-ndjson",
     {"ndjson", "jsonlines", "ndjsonld", "application/jsonl"}},
};

const FormatNames& NamesOf(Format format) {
  return *std::ranges::find(kFormats, format, &FormatNames::format);
}

}  // namespace

std::string_view NameOf(Format format) { return NamesOf(format).name; }
std::string_view MediaTypeOf(Format format) { return NamesOf(format).media_type; }

absl::StatusOr<Format> ParseFormat(std::string_view name) {
  const std::string_view without_parameters = name.substr(0, name.find(';'));
  const std::string wanted =
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(ToAbsl(without_parameters)));
  for (const FormatNames& known : kFormats) {
    if (wanted == known.name || wanted == known.media_type ||
        (!wanted.empty() && std::ranges::count(known.others, wanted) > 0)) {
      return known.format;
    }
  }
  std::string names;
  for (const FormatNames& known : kFormats) Append(names, names.empty() ? "" : ", ", known.name);
  return InvalidArgument("unknown format '", Excerpt(name), "'; the formats are ", names);
}

}  // namespace owlpost::rdf
