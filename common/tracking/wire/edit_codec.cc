#include "common/tracking/wire/edit_codec.h"

#include "common/base/status.h"
#include "common/rdf/formats/term_reader.h"
#include "common/rdf/formats/validate.h"
#include "common/rdf/lexical/text.h"
#include "owlpost/v1/tracker.pb.h"

namespace owlpost::tracking {
namespace {

using Terms = std::vector<rdf::OwnedTerm>;
using Texts = std::vector<std::string>;

void EncodeChoice(const Terms& terms, const Texts& prefixes, v1::TermChoice& out) {
  for (const rdf::Term term : terms) out.add_terms(term.empty() ? "" : rdf::ToNTriples(term));
  out.mutable_prefixes()->Add(prefixes.begin(), prefixes.end());
}

absl::Status DecodeChoice(const v1::TermChoice& choice, Terms& terms, Texts& prefixes) {
  for (const std::string& text : choice.terms()) {
    terms.emplace_back();
    if (text.empty()) continue;
    ASSIGN_OR_RETURN(terms.back(), rdf::ReadTerm(text));
  }
  prefixes.assign(choice.prefixes().begin(), choice.prefixes().end());
  return absl::OkStatus();
}

absl::Status DecodeTracker(const v1::Tracker& in, Tracker& out) {
  out.authors.assign(in.authors().begin(), in.authors().end());
  out.filter = in.filter();
  out.inferred = in.inferred();
  RETURN_IF_ERROR(DecodeChoice(in.subjects(), out.subjects, out.subject_prefixes));
  RETURN_IF_ERROR(DecodeChoice(in.predicates(), out.predicates, out.predicate_prefixes));
  RETURN_IF_ERROR(DecodeChoice(in.objects(), out.objects, out.object_prefixes));
  return DecodeChoice(in.graphs(), out.graphs, out.graph_prefixes);
}

absl::Status CheckUtf8(std::string_view text) {
  if (rdf::IsUtf8(text)) return absl::OkStatus();
  return InvalidArgument("'", rdf::Excerpt(text), "' is not UTF-8");
}

absl::Status CheckTracker(const Tracker& t) {
  for (const Terms* terms : {&t.subjects, &t.predicates, &t.objects, &t.graphs}) {
    for (const rdf::Term term : *terms) {
      if (!term.empty()) RETURN_IF_ERROR(rdf::ValidateTerm(term));
    }
  }
  for (const Texts* texts : {&t.subject_prefixes, &t.predicate_prefixes, &t.object_prefixes,
                             &t.graph_prefixes, &t.authors}) {
    for (const std::string& text : *texts) RETURN_IF_ERROR(CheckUtf8(text));
  }
  return CheckUtf8(t.filter);
}

}  // namespace

void Encode(const TrackerEdit& edit, v1::TrackRequest& request) {
  for (const auto& [name, in] : edit.put) {
    v1::Tracker& out = (*request.mutable_put())[name];
    EncodeChoice(in.subjects, in.subject_prefixes, *out.mutable_subjects());
    EncodeChoice(in.predicates, in.predicate_prefixes, *out.mutable_predicates());
    EncodeChoice(in.objects, in.object_prefixes, *out.mutable_objects());
    EncodeChoice(in.graphs, in.graph_prefixes, *out.mutable_graphs());
    out.mutable_authors()->Add(in.authors.begin(), in.authors.end());
    out.set_filter(in.filter);
    out.set_inferred(in.inferred);
  }
  request.mutable_remove()->Add(edit.remove.begin(), edit.remove.end());
}

absl::StatusOr<TrackerEdit> DecodeEdit(const v1::TrackRequest& request) {
  TrackerEdit edit = {.remove = {request.remove().begin(), request.remove().end()}};
  for (const auto& entry : request.put()) {
    RETURN_IF_ERROR(InTracker(entry.first, DecodeTracker(entry.second, edit.put[entry.first])));
  }
  return edit;
}

absl::Status CheckEncodable(const TrackerEdit& edit) {
  for (const auto& [name, tracker] : edit.put) {
    RETURN_IF_ERROR(CheckUtf8(name));
    RETURN_IF_ERROR(InTracker(name, CheckTracker(tracker)));
  }
  for (const std::string& name : edit.remove) RETURN_IF_ERROR(CheckUtf8(name));
  return absl::OkStatus();
}

}  // namespace owlpost::tracking
