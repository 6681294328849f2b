#include "services/subscription_store/knowledge/patch.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/rpc/wire/decode.h"
#include "services/subscription_store/knowledge/blank_scope.h"

namespace owlpost::store {
namespace {

// Leaves out a statement if `id_of` gives no id for one of its terms.
absl::StatusOr<std::vector<rdf::Quad>> ReadPatchHalf(
    const v1::QuadBatch& message, absl::FunctionRef<rdf::TermId(rdf::Term)> id_of) {
  ASSIGN_OR_RETURN(const rdf::QuadBatch batch, wire::Decode(message));
  std::vector<rdf::TermId> ids = {rdf::kNoTerm};
  for (rdf::TermId id = 1; id <= batch.terms.size(); ++id) ids.push_back(id_of(batch.terms[id]));
  std::vector<rdf::Quad> quads;
  for (const auto& [triple, graph] : batch.quads) {
    const auto [s, p, o] = rdf::Renumber(triple, ids);
    const bool has_graph = graph == rdf::kNoTerm || ids[graph] != rdf::kNoTerm;
    if (s != rdf::kNoTerm && p != rdf::kNoTerm && o != rdf::kNoTerm && has_graph) {
      quads.push_back({{s, p, o}, ids[graph]});
    }
  }
  std::ranges::sort(quads);
  quads.erase(std::unique(quads.begin(), quads.end()), quads.end());
  return quads;
}

}  // namespace

absl::StatusOr<rdf::Change> ReadPatch(const v1::PatchRequest& request,
                                      rdf::Dictionary& dictionary) {
  const std::string prefix = rdf::kStoredBlankPrefix + NewBlankScope() + "_";
  const auto find = [&](rdf::Term term) { return dictionary.Find(term); };
  const auto intern = [&](rdf::Term term) {
    if (!term.is_blank() || IsStoredLabel(term)) return dictionary.Intern(term);
    return dictionary.Intern(rdf::OwnedTerm::Blank(Cat(prefix, term.text())));
  };
  auto removed = ReadPatchHalf(request.remove(), find);
  RETURN_IF_ERROR(At("the statements to remove", removed.status()));
  auto added = ReadPatchHalf(request.add(), intern);
  RETURN_IF_ERROR(At("the statements to add", added.status()));
  return rdf::Change{*std::move(removed), *std::move(added)};
}

rdf::Change NetChange(rdf::Change patch, const rdf::QuadSet& stated) {
  std::erase_if(patch.removed, [&](const rdf::Quad& quad) {
    return !stated.Contains(quad) || std::ranges::binary_search(patch.added, quad);
  });
  std::erase_if(patch.added, [&](const rdf::Quad& quad) { return stated.Contains(quad); });
  return patch;
}

}  // namespace owlpost::store
