#include "cli/io/file_format.h"

#include <string_view>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {
namespace {

absl::Status NotRdf(std::string_view syntax) {
  return InvalidArgument("it is ", syntax, ", which is not RDF; save it as Turtle or RDF/XML");
}

absl::StatusOr<rdf::Format> FormatOfOntology(std::string_view head) {
  // Only XML may be UTF-16.
  if (!rdf::SkipByteOrderMark(head).ok()) return rdf::Format::kRdfXml;
  head = FromAbsl(absl::StripLeadingAsciiWhitespace(ToAbsl(head)));
  if (head.starts_with("Prefix(") || head.starts_with("Ontology(")) {
    return NotRdf("OWL functional syntax");
  }
  if (head.starts_with("Prefix: ") || head.starts_with("Ontology: ")) {
    return NotRdf("OWL Manchester syntax");
  }
  if (head.starts_with('{')) return rdf::Format::kJsonLd;
  if (head.starts_with('[')) {
    const size_t next = head.find_first_not_of(" \t\r\n", 1);
    if (next != head.npos && head[next] == '{') return rdf::Format::kJsonLd;
  }
  // A root element declares a namespace after a space, which no IRI of Turtle holds.
  const bool is_xml = head.starts_with("<?xml") || head.starts_with("<!") ||
                      (head.starts_with('<') && head.find_first_of(" \t\r\n") < head.find('>'));
  if (!is_xml) return rdf::Format::kTurtle;
  const auto has = [head](std::string_view text) { return head.find(text) != head.npos; };
  if (has("<Ontology") && (has("<Prefix name=") || has("<Declaration>"))) return NotRdf("OWL/XML");
  return rdf::Format::kRdfXml;
}

}  // namespace

absl::StatusOr<std::optional<rdf::Format>> FormatOfFile(const std::string& path,
                                                        FileSource& source) {
  const std::string extension = ExtensionOf(path);
  if (extension == "owl" || extension == "rdf" || extension == "rdfs") {
    ASSIGN_OR_RETURN(const std::string_view head, source.Peek());
    return FormatOfOntology(head);
  }
  const absl::StatusOr<rdf::Format> format = rdf::ParseFormat(extension);
  return format.ok() ? std::optional(*format) : std::nullopt;
}

}  // namespace owlpost::cli
