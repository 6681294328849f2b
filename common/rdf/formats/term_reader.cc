#include "common/rdf/formats/term_reader.h"

#include "common/base/status.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {

absl::StatusOr<OwnedTerm> ReadTerm(std::string_view text) {
  // Were there more or less than a term, the graph's name would not be read as one.
  const std::string line = Cat("<a:s> <a:p> ", text, " <a:g> .");
  const absl::StatusOr<QuadBatch> batch = ReadQuads(line, {.format = Format::kNQuads});
  if (!batch.ok() || batch->quads.size() != 1 || batch->quads[0].graph == kNoTerm ||
      batch->terms[batch->quads[0].graph].text() != "a:g") {
    return InvalidArgument("'", Excerpt(text), "' is not a term in N-Triples syntax, such as ",
                           R"(<http://example.org/a>, "text"@en or _:b1)");
  }
  return OwnedTerm(batch->terms[batch->quads[0].triple.o]);
}

}  // namespace owlpost::rdf
