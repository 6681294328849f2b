#include "services/explainer/core/arc_causes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/strings.h"
#include "services/explainer/core/resemblance.h"
#include "services/explainer/core/schema_causes.h"

namespace owlpost::explainer {
namespace {

using rdf::kNoTerm;
using rdf::TermId;
using rdf::Triple;
using sparql::Operand;
using sparql::TriplePattern;
namespace vocab = rdf::vocab;

constexpr size_t kMostCompared = 2000;
constexpr size_t kMostSeen = 4;

void Take(const std::vector<Sighting>& more, std::vector<Sighting>& all) {
  all.insert(all.end(), more.begin(), more.end());
}

class ArcDoctor {
 public:
  ArcDoctor(Inquiry& inquiry, const TriplePattern& pattern, Operand graph, const Row& row)
      : inquiry_(inquiry),
        pattern_(pattern),
        wanted_(inquiry.prober.Fill(pattern, row)),
        graph_(inquiry.prober.TermOf(graph, row)) {}

  // The triples that would match, but for terms that resemble the wanted ones.
  std::vector<Sighting> NearMisses(bool event_only) {
    const auto [s, p, o] = wanted_;
    std::vector<Sighting> candidates;
    if (graph_ == kNoTerm || graph_ == vocab::kEventGraph) {
      candidates = inquiry_.Find(vocab::kEventGraph, {}, kMostCompared);
    }
    if (!event_only) {
      const auto look = [&](bool worthwhile, const Triple& around) {
        if (worthwhile) Take(inquiry_.Find(graph_, around, kMostCompared), candidates);
      };
      const TermId twin = OtherScheme(s);
      look(s != kNoTerm, {s});
      look(twin != kNoTerm, {twin});
      look(s != kNoTerm && p != kNoTerm, {.p = p, .o = o});
      look(s == kNoTerm && o != kNoTerm, {.o = o});
    }
    std::vector<Sighting> near;
    for (const Sighting& candidate : candidates) {
      if (near.size() < kMostSeen && Compare(candidate)) near.push_back(candidate);
    }
    return near;
  }

  // The triples that agree with the most of the wanted terms, stated ones first.
  std::vector<Sighting> Instead() {
    const auto [s, p, o] = wanted_;
    const TermId event = graph_ == kNoTerm ? TermId{vocab::kEventGraph} : graph_;
    std::vector<Sighting> seen;
    const auto look = [&](bool worthwhile, TermId graph, const Triple& pattern) {
      if (worthwhile && seen.empty()) seen = inquiry_.Find(graph, pattern, 64);
    };
    look(s != kNoTerm && p != kNoTerm, graph_, {s, p});
    look(p != kNoTerm && (s == kNoTerm || pattern_.s.is_constant()), event, {.p = p});
    look(s != kNoTerm && o != kNoTerm, graph_, {.s = s, .o = o});
    look(s != kNoTerm, graph_, {s});
    look(o != kNoTerm && p != vocab::kType, event, {.o = o});
    look(s == kNoTerm && (o == kNoTerm || pattern_.o.is_constant()), event, {});
    std::ranges::stable_sort(seen, {}, [&](const Sighting& sighting) {
      if (inquiry_.published.contains(sighting.triple)) return 0;
      return inquiry_.world.knowledge().stated.InAnyGraph(sighting.triple) ? 1 : 2;
    });
    if (seen.size() > kMostSeen) seen.resize(kMostSeen);
    return seen;
  }

  void CheckGraph() {
    if (graph_ == kNoTerm) return;
    const std::string name = inquiry_.Name(graph_);
    if (!inquiry_.world.HasNamedGraph(graph_)) {
      return inquiry_.AddCause("graph",
                               Cat("the knowledge has no graph ", name,
                                   "; an event is in <urn:owlpost:event>, whatever its id"));
    }
    const char* contents = graph_ == vocab::kEventGraph       ? "the event and what it implies"
                           : graph_ == vocab::kKnowledgeGraph ? "the knowledge and what it implies"
                                                              : "its own stated triples";
    for (const Sighting& found : inquiry_.Find(kNoTerm, wanted_, 1)) {
      inquiry_.AddCause("graph", Cat(inquiry_.prover.Sentence(found.triple), " holds, but GRAPH ",
                                     name, " sees only ", contents));
    }
  }

  void CheckDroppedKeys() {
    if (wanted_.p == kNoTerm) return;
    const auto letters = [](std::string_view text) {
      std::string kept = absl::AsciiStrToLower(ToAbsl(text));
      std::erase_if(kept, [](char c) { return c == '_' || c == '-'; });
      return kept;
    };
    const std::string key = Cat("\"", letters(LocalName(inquiry_.terms[wanted_.p].text())), "\"");
    for (const std::string& warning : inquiry_.question.dropped) {
      if (absl::StrContains(letters(warning), key)) {
        inquiry_.AddCause("dropped-key",
                          Cat(inquiry_.Name(wanted_.p), " may be missing because ", warning));
      }
    }
  }

  const Triple& wanted() const { return wanted_; }

 private:
  TermId OtherScheme(TermId id) {
    if (id == kNoTerm || !inquiry_.terms[id].is_iri()) return kNoTerm;
    const std::string_view iri = inquiry_.terms[id].text();
    if (!iri.starts_with("http")) return kNoTerm;
    const bool secure = iri.starts_with("https");
    return inquiry_.terms.Intern(
        rdf::OwnedTerm::Iri(Cat(secure ? "http" : "https", iri.substr(secure ? 5 : 4))));
  }

  bool Compare(const Sighting& candidate) {
    const std::tuple<Operand, TermId, TermId> places[] = {
        {pattern_.s, wanted_.s, candidate.triple.s},
        {pattern_.p, wanted_.p, candidate.triple.p},
        {pattern_.o, wanted_.o, candidate.triple.o}};
    std::vector<std::pair<size_t, Resemblance>> differences;
    for (size_t n = 0; n < 3; ++n) {
      const auto [operand, wanted, found] = places[n];
      if (wanted == kNoTerm || wanted == found) continue;
      const auto resemblance = FindResemblance(inquiry_.terms[wanted], inquiry_.terms[found]);
      if (!resemblance) return false;
      differences.emplace_back(n, *resemblance);
    }
    const bool in_event = (candidate.use & (rdf::kUsesNews | rdf::kUsesKnownType)) != 0;
    for (const auto& [n, resemblance] : differences) {
      const auto [operand, wanted, found] = places[n];
      inquiry_.AddCause(
          resemblance.kind,
          Cat(operand.is_variable() ? inquiry_.printer.Print(operand) + " is " : "the query has ",
              inquiry_.Name(wanted), ", but the ", in_event ? "event" : "knowledge", " has ",
              inquiry_.Name(found), ": ", resemblance.difference));
    }
    return !differences.empty();
  }

  Inquiry& inquiry_;
  const TriplePattern pattern_;
  const Triple wanted_;
  const TermId graph_;
};

// Tries the failing arc, and each that holds beside it, the other way round.
void CheckDirection(Inquiry& inquiry, const Outline& outline, const Furthest& furthest,
                    size_t failed) {
  const std::vector<Outline::Part>& parts = outline.parts();
  std::vector<bool> kept = furthest.Kept();
  kept[failed] = true;
  const auto helps = [&](size_t n) {
    const TriplePattern* triple = parts[n].triple;
    if (triple != nullptr && inquiry.prober.TermOf(triple->p, furthest.rows[0]) == vocab::kType)
      return false;
    // Turned round, an arc may only be matching the triple of its neighbour once more.
    const auto is_new = [&](const Row& row) {
      for (size_t other = 0; triple != nullptr && other < parts.size(); ++other) {
        if (other == n || !kept[other] || parts[other].triple == nullptr) continue;
        if (inquiry.prober.Fill(*parts[other].triple, row) ==
            inquiry.prober.Fill({triple->o, triple->p, triple->s}, row)) {
          return false;
        }
      }
      return true;
    };
    if (std::ranges::none_of(SolveFrom(inquiry, furthest.start, outline.Keep(kept, n)).rows,
                             is_new))
      return false;
    const sparql::Printer& printer = inquiry.printer;
    const sparql::PathPattern* path = parts[n].path;
    inquiry.AddCause(
        "direction",
        Cat("the data points the other way: it matches ",
            triple != nullptr ? printer.Print(TriplePattern{triple->o, triple->p, triple->s})
                              : printer.Print(sparql::PathPattern{path->o, path->path, path->s}),
            " in place of ", triple != nullptr ? printer.Print(*triple) : printer.Print(*path)));
    return true;
  };
  if (helps(failed)) return;
  int tries = 4;
  for (size_t n = 0; n < parts.size() && tries > 0; ++n) {
    if (!furthest.Holds(n) || !parts[n].is_arc() || (parts[n].binds & parts[failed].binds).empty())
      continue;
    --tries;
    if (helps(n)) return;
  }
}

// Checks each predicate of a path, and adds the arcs by which it can be followed from `ends`.
void SurveyPath(Inquiry& inquiry, const sparql::Path& path, TermId graph,
                const std::vector<TermId>& ends, std::vector<Sighting>& seen) {
  if (path.kind == sparql::Path::kNegatedSet) return;
  for (const sparql::Path& part : path.parts) SurveyPath(inquiry, part, graph, ends, seen);
  if (path.kind != sparql::Path::kLink) return;
  const TriplePattern link = {.p = Operand::Const(path.predicate)};
  const TermId predicate = inquiry.prober.TermOf(link.p, {});
  if (inquiry.Find(vocab::kEventGraph, {.p = predicate}, 1).empty())
    DiagnoseAgainstEvent(inquiry, link);
  for (const TermId end : ends) {
    if (seen.size() >= kMostSeen) return;
    Take(inquiry.Find(graph, {end, predicate}, 2), seen);
    Take(inquiry.Find(graph, {.p = predicate, .o = end}, 2), seen);
  }
}

}  // namespace

std::vector<Sighting> DiagnoseArc(Inquiry& inquiry, const Outline& outline,
                                  const Furthest& furthest, size_t part) {
  const Outline::Part& arc = outline.parts()[part];
  const Row& first = furthest.rows[0];
  const size_t causes_before = inquiry.out.causes.size();
  std::vector<Sighting> seen;
  if (arc.path != nullptr) {
    std::vector<TermId> ends = {inquiry.prober.TermOf(arc.path->s, first),
                                inquiry.prober.TermOf(arc.path->o, first)};
    std::erase(ends, kNoTerm);
    SurveyPath(inquiry, arc.path->path, inquiry.prober.TermOf(arc.graph, first), ends, seen);
    CheckDirection(inquiry, outline, furthest, part);
    return seen;
  }
  for (const Row& row : furthest.rows) {
    if (seen.empty()) seen = ArcDoctor(inquiry, *arc.triple, arc.graph, row).NearMisses(false);
  }
  ArcDoctor doctor(inquiry, *arc.triple, arc.graph, first);
  doctor.CheckDroppedKeys();
  doctor.CheckGraph();
  if (arc.graph.is_variable() && !inquiry.Find(vocab::kEventGraph, doctor.wanted(), 1).empty()) {
    inquiry.AddCause("graph", Cat("GRAPH ", inquiry.printer.Print(arc.graph),
                                  " ranges over the stored graphs, and never sees the event"));
  }
  if (!seen.empty()) return seen;
  CheckDirection(inquiry, outline, furthest, part);
  if (inquiry.out.causes.size() == causes_before) DiagnoseBySchema(inquiry, doctor.wanted());
  return doctor.Instead();
}

void DiagnoseAgainstEvent(Inquiry& inquiry, const TriplePattern& pattern) {
  ArcDoctor doctor(inquiry, pattern, {}, inquiry.prober.EmptyRow());
  doctor.CheckDroppedKeys();
  const Triple& wanted = doctor.wanted();
  if (!doctor.NearMisses(true).empty() || wanted.p == kNoTerm || wanted.p == vocab::kType ||
      !inquiry.Find(vocab::kEventGraph, wanted, 1).empty()) {
    return;
  }
  for (const Sighting& other : inquiry.Find(vocab::kEventGraph, {.p = wanted.p}, 1)) {
    inquiry.AddCause("other-value",
                     Cat("the query has ", inquiry.printer.Print(pattern), ", but the event has ",
                         inquiry.prover.Sentence(other.triple)));
  }
}

}  // namespace owlpost::explainer
