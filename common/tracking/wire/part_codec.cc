#include "common/tracking/wire/part_codec.h"

#include "common/base/status.h"
#include "common/rpc/wire/decode.h"

namespace owlpost::tracking {

PartEncoder::PartEncoder(const rdf::Dictionary& dictionary, v1::TrackResponse& out)
    : scope_(dictionary), out_(out) {
  number_.Reset(scope_, *out.mutable_terms());
}

bool PartEncoder::Add(const rdf::Quad& quad, bool added) {
  constexpr size_t kPartBytes = 1 << 20, kBytesOfNumbers = 10;
  if (quad.graph == kInferredGraph) {
    number_.AppendTriple(quad.triple,
                         added ? *out_.mutable_added_inferred() : *out_.mutable_removed_inferred());
  } else {
    auto& numbers = added ? *out_.mutable_added() : *out_.mutable_removed();
    number_.AppendTriple(quad.triple, numbers);
    numbers.Add(number_(quad.graph));
  }
  return out_.terms().data().size() + ++statements_ * kBytesOfNumbers < kPartBytes;
}

absl::Status DecodePart(const v1::TrackResponse& part, rdf::Dictionary& dictionary,
                        rdf::Change& change) {
  wire::TermList terms;
  RETURN_IF_ERROR(terms.Read(part.terms()));
  std::vector<rdf::TermId> ids(terms.size() + 1);
  for (size_t n = 1; n < ids.size(); ++n) ids[n] = dictionary.Intern(terms[n]);
  const auto decode = [&](const auto& numbers, int width, std::vector<rdf::Quad>& quads) {
    if (numbers.size() % width != 0) return InvalidArgument("an update is malformed");
    for (int at = 0; at < numbers.size(); at += width) {
      const rdf::Triple triple = wire::TripleAt(numbers, at);
      const uint32_t graph = width == 4 ? numbers[at + 3] : 0;
      RETURN_IF_ERROR(terms.CheckTriple(triple));
      RETURN_IF_ERROR(terms.CheckGraph(graph));
      quads.push_back({rdf::Renumber(triple, ids), width == 4 ? ids[graph] : kInferredGraph});
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(decode(part.removed(), 4, change.removed));
  RETURN_IF_ERROR(decode(part.removed_inferred(), 3, change.removed));
  RETURN_IF_ERROR(decode(part.added(), 4, change.added));
  return decode(part.added_inferred(), 3, change.added);
}

}  // namespace owlpost::tracking
