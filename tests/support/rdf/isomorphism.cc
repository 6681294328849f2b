#include "tests/support/rdf/isomorphism.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/hash/hash.h"
#include "common/rdf/formats/writer.h"

namespace owlpost::test {
namespace {

using Colour = uint64_t;

// A graph whose terms have colours that a renaming of blank nodes cannot change.
class ColouredGraph {
 public:
  explicit ColouredGraph(const rdf::QuadBatch& batch) : colours_(batch.terms.size() + 1) {
    for (const auto& [triple, graph] : batch.quads) {
      quads_.insert({triple.s, triple.p, triple.o, graph});
    }
    for (const auto& quad : quads_) {
      for (const rdf::TermId id : quad) {
        if (id == rdf::kNoTerm) continue;
        const rdf::Term term = batch.terms[id];
        if (term.is_blank()) blanks_.insert(id);
        colours_[id] = term.is_blank() ? 1 : std::hash<std::string_view>()(term.bytes());
      }
    }
  }

  // Mixes into each blank node's colour those of its quads, until that tells no more nodes apart.
  void Refine() {
    for (size_t count = 0; count < Classes().size();) {
      count = Classes().size();
      std::vector<Colour> next = colours_;
      for (const auto& quad : quads_) {
        for (size_t position = 0; position < quad.size(); ++position) {
          if (!blanks_.contains(quad[position])) continue;
          next[quad[position]] += absl::HashOf(ColoursOf(quad), position);
        }
      }
      colours_ = next;
    }
  }

  std::map<Colour, std::vector<rdf::TermId>> Classes() const {
    std::map<Colour, std::vector<rdf::TermId>> classes;
    for (const rdf::TermId id : blanks_) classes[colours_[id]].push_back(id);
    return classes;
  }

  std::multiset<std::array<Colour, 4>> ColouredQuads() const {
    std::multiset<std::array<Colour, 4>> coloured;
    for (const auto& quad : quads_) coloured.insert(ColoursOf(quad));
    return coloured;
  }

  ColouredGraph WithMarked(rdf::TermId blank) const {
    ColouredGraph marked = *this;
    marked.colours_[blank] = absl::HashOf(colours_[blank], Classes().size());
    return marked;
  }

 private:
  std::array<Colour, 4> ColoursOf(const std::array<rdf::TermId, 4>& quad) const {
    return {colours_[quad[0]], colours_[quad[1]], colours_[quad[2]], colours_[quad[3]]};
  }

  std::set<std::array<rdf::TermId, 4>> quads_;
  std::set<rdf::TermId> blanks_;
  std::vector<Colour> colours_;
};

// Where several nodes still look alike, tries each way of pairing one of them off.
bool CanPair(ColouredGraph left, ColouredGraph right) {
  left.Refine();
  right.Refine();
  if (left.ColouredQuads() != right.ColouredQuads()) return false;
  auto candidates = right.Classes();
  for (const auto& [colour, alike] : left.Classes()) {
    if (alike.size() != candidates[colour].size()) return false;
    if (alike.size() == 1) continue;
    const ColouredGraph marked = left.WithMarked(alike.front());
    return std::ranges::any_of(candidates[colour], [&](rdf::TermId candidate) {
      return CanPair(marked, right.WithMarked(candidate));
    });
  }
  return true;
}

std::string SortedLines(const rdf::QuadBatch& batch) {
  std::set<std::string> lines;
  for (const rdf::Quad& quad : batch.quads) {
    std::string line;
    rdf::AppendStatement(batch.terms, quad, line);
    lines.insert(line);
  }
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

}  // namespace

testing::AssertionResult Isomorphic(const rdf::QuadBatch& actual, const rdf::QuadBatch& expected) {
  if (CanPair(ColouredGraph(actual), ColouredGraph(expected))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got\n"
                                     << SortedLines(actual) << "but expected\n"
                                     << SortedLines(expected);
}

}  // namespace owlpost::test
