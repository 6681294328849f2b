#include "common/rdf/formats/stored_blanks.h"

#include <string>
#include <utility>

#include "common/base/strings.h"
#include "common/rdf/term_scope.h"

namespace owlpost::rdf {

void LabelStoredBlanks(std::string_view scope, QuadBatch& batch) {
  TermId id = 1;
  while (id <= batch.terms.size() && !batch.terms[id].is_blank()) ++id;
  if (id > batch.terms.size()) return;

  const std::string prefix = kStoredBlankPrefix + Cat(scope, "_");
  TermTable labelled;
  for (id = 1; id <= batch.terms.size(); ++id) {
    const Term term = batch.terms[id];
    if (term.is_blank()) {
      labelled.Intern(OwnedTerm::Blank(Cat(prefix, term.text())));
    } else {
      labelled.Intern(term, batch.terms.hash(id));
    }
  }
  batch.terms = std::move(labelled);
}

}  // namespace owlpost::rdf
