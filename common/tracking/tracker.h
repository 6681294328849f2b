#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/rdf/term.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::tracking {

// Stands in for the graph of a triple that is inferred, and stated nowhere. Nothing can be stated
// in a graph of this name.
inline constexpr rdf::TermId kInferredGraph = rdf::vocab::kKnowledgeGraph;

// Names a part of the knowledge by tests on one statement. It covers the statements that pass them
// all, so an empty one covers every stated statement:
//
//   {.subject_prefixes = {"http://example.org/floor3/"}, .predicates = {temperature},
//    .filter = "?o > 30"}
//
// A position passes if it is one of the terms, or an IRI that starts with one of the prefixes.
// With neither, it is not tested.
struct Tracker {
  friend bool operator==(const Tracker&, const Tracker&) = default;

  std::vector<rdf::OwnedTerm> subjects;
  std::vector<std::string> subject_prefixes;
  std::vector<rdf::OwnedTerm> predicates;
  std::vector<std::string> predicate_prefixes;
  std::vector<rdf::OwnedTerm> objects;
  std::vector<std::string> object_prefixes;
  std::vector<rdf::OwnedTerm> graphs;  // The empty term is the unnamed graph.
  std::vector<std::string> graph_prefixes;

  // Who added the statement. Its removal is tested against that author too.
  std::vector<std::string> authors;

  // A SPARQL expression over ?s, ?p, ?o and ?g, after any PREFIX declarations.
  std::string filter;

  // Also covers the triples that follow from the knowledge and that no graph states. They have no
  // graph and no author.
  bool inferred = false;
};

// By names of the client's choice.
using Trackers = std::map<std::string, Tracker>;

// Adds or replaces some trackers, and then removes some.
struct TrackerEdit {
  bool empty() const { return put.empty() && remove.empty(); }

  Trackers put;
  std::vector<std::string> remove;
};

void Apply(const TrackerEdit& edit, Trackers& trackers);

// Puts the tracker's name, if it has one, in front of the message.
absl::Status InTracker(std::string_view name, const absl::Status& status);

// Why a client's copy changes. The values are sent, so they never change.
enum class Cause {
  kSnapshot = 1,     // It is made anew.
  kTransaction = 2,  // A transaction touched it.
  kTrackers = 3,     // Trackers were put or removed.
  kProgress = 4,     // Only its revision moves on.
};

}  // namespace owlpost::tracking
