#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

// IRIs, as RFC 3987 writes them and RFC 3986 resolves them.
namespace owlpost::rdf {

// Whether `reference` starts with a scheme and a colon, so that it needs no base.
bool HasScheme(std::string_view reference);

// Whether `iri` is a valid IRI, with a scheme. It may have a fragment.
bool IsValidIri(std::string_view iri);

// The same, with an INVALID_ARGUMENT that quotes the IRI and says what is wrong with it.
absl::Status CheckIri(std::string_view iri);

// Resolves `reference` against `base`, and checks nothing. As in Turtle and SPARQL, a reference
// with a scheme is left as it is. So is any reference when `base` is empty.
std::string ResolveIri(std::string_view base, std::string_view reference);

// The `file:` IRI of a path, which may be relative to the working directory.
std::string FileIri(std::string_view path);

}  // namespace owlpost::rdf
