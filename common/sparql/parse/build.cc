#include "common/sparql/parse/build.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/sparql/algebra/scope.h"

namespace owlpost::sparql {
namespace {

bool IsEmptyBgp(const Pattern& pattern) {
  return pattern.kind == Pattern::kBgp && pattern.triples.empty() && pattern.paths.empty();
}

}  // namespace

void Wrap(Pattern::Kind kind, Pattern& pattern) {
  Pattern parent = {.kind = kind};
  AddChild(parent, std::move(pattern));
  pattern = std::move(parent);
}

void AddChild(Pattern& parent, Pattern&& child) {
  Close(child);
  parent.children.push_back(std::move(child));
}

void JoinWith(Pattern& pattern, Pattern&& other) {
  if (IsEmptyBgp(other)) return;
  if (IsEmptyBgp(pattern)) {
    pattern = std::move(other);
  } else if (other.kind == Pattern::kJoin) {
    for (Pattern& child : other.children) JoinWith(pattern, std::move(child));
  } else if (other.kind == Pattern::kBgp) {
    Pattern& bgp = OpenBgp(pattern);
    bgp.triples.insert(bgp.triples.end(), other.triples.begin(), other.triples.end());
    std::ranges::move(other.paths, std::back_inserter(bgp.paths));
  } else {
    if (pattern.kind != Pattern::kJoin) Wrap(Pattern::kJoin, pattern);
    AddChild(pattern, std::move(other));
  }
}

Pattern& OpenBgp(Pattern& pattern) {
  if (pattern.kind == Pattern::kBgp) return pattern;
  if (pattern.kind != Pattern::kJoin) Wrap(Pattern::kJoin, pattern);
  if (pattern.children[0].kind != Pattern::kBgp) pattern.children.emplace(pattern.children.begin());
  return pattern.children[0];
}

void Close(Pattern& pattern) {
  if (pattern.kind == Pattern::kJoin) ComputeScope(pattern.children[0]);
  ComputeScope(pattern);
}

}  // namespace owlpost::sparql
