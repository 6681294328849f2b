#include "tests/services/notifier/trackers/world.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "common/base/strings.h"
#include "common/sparql/parse/parser.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::trackers {
namespace {

using Texts = std::vector<std::string>;

const Texts kNodes = {":a", ":ab", ":abc", ":b", ":C", ":D", ":floor3-room1", ":floor3-room2"};
const Texts kPredicates = {":p", ":pq", ":q", "rdf:type", "rdf:type"};
const Texts kLiterals = {"7",
                         "'007'^^xsd:integer",
                         "7.0",
                         "7e0",
                         "'7.1'^^xsd:float",
                         "7.1",
                         "8",
                         "-3",
                         "9007199254740993",
                         "9007199254740992",
                         "'NaN'^^xsd:double",
                         "true",
                         "'INF'^^xsd:float",
                         "'7'",
                         "'oak'",
                         "'Oak tree'",
                         "'oa\u212A'",
                         "'oak'@en",
                         "''",
                         "'http://example.org/ab'",
                         "'2031-06-01T23:00:00+09:00'^^xsd:dateTime",
                         "'2031-06-01T14:00:00Z'^^xsd:dateTime",
                         "'oak'^^:Wood"};
const Texts kOddTriples = {":C rdfs:subClassOf :D",
                           ":p rdfs:subPropertyOf :q",
                           ":q a owl:TransitiveProperty",
                           ":pq rdfs:domain :C",
                           ":a owl:sameAs :b",
                           ":ab owl:sameAs :b",
                           ":a owl:sameAs :a",
                           ":a a owl:Thing",
                           ":b a rdfs:Resource",
                           ":ab a []",
                           "[] :p :a"};
const Texts kAuthors = {"", "ann", "bo"};
const Texts kPrefixes = {"http://example.org/a",
                         "http://example.org/ab",
                         "http://example.org/p",
                         "http://example.org/floor3-",
                         "http://example.org/g1",
                         "http://",
                         "",
                         "x:"};

std::string RandomObject(test::Dice& dice) {
  return dice.Pick(dice.Chance(50) ? kNodes : kLiterals);
}

std::string RandomCondition(test::Dice& dice) {
  const std::string variable = dice.Pick({"?o", "?o", "?o", "?s", "?g", "?p"});
  const std::string text = dice.Pick({variable, Cat("STR(", variable, ")")});
  switch (dice.Below(8)) {
    case 0:
      return Cat(variable, " IN (", RandomObject(dice), ", ", RandomObject(dice), ")");
    case 1:
      return Cat(dice.Pick({"STRSTARTS(", "STRENDS(", "CONTAINS("}), text, ", ",
                 dice.Pick({"'oak'", "'Oak'", "'7'", "''", "'http://example.org/a'", "'room'"}),
                 ")");
    case 2:
      return Cat("REGEX(", text, dice.Pick({", '^oak', 'i')", ", 'room[12]$')", ", 'k t|7')"}));
    case 3:
      return Cat("sameTerm(", variable, ", ", RandomObject(dice), ")");
    case 4:
      return dice.Pick({"isLiteral(?o)", "!BOUND(?g)", "?s = ?o", "CONTAINS(LCASE(?o), 'oak')"});
    case 5:
      return Cat(dice.Pick(kLiterals), dice.Pick({" < ", " >= ", " = "}), "?o");
    default:
      return Cat("?o", dice.Pick({" < ", " <= ", " = ", " != ", " > ", " >= "}),
                 RandomObject(dice));
  }
}

bool PassesNaively(rdf::Term term, const std::vector<rdf::OwnedTerm>& terms,
                   const Texts& prefixes) {
  const auto starts = [&](const std::string& prefix) {
    return !term.empty() && term.is_iri() && term.text().starts_with(prefix);
  };
  return (terms.empty() && prefixes.empty()) ||
         std::ranges::count(terms, rdf::OwnedTerm(term)) > 0 ||
         std::ranges::any_of(prefixes, starts);
}

}  // namespace

World::World(reasoner::Mode mode, uint64_t store) : maker_(dictionary, mode, feed), store_(store) {}

void World::Commit(const std::string& remove, const std::string& add, const std::string& author) {
  Apply(test::Quads(remove, dictionary), test::Quads(add, dictionary), author);
}

void World::CommitAtRandom(test::Dice& dice, int graphs) {
  std::vector<rdf::Quad> remove;
  for (const auto& [quad, author] : authors_) {
    if (dice.Below(40 + authors_.size()) == 0) remove.push_back(quad);
  }
  std::string add;
  for (int left = dice.Below(5); left > 0; --left) {
    const int graph = dice.Below(graphs);
    Append(add, graph == 0 ? "" : Cat(":g", graph), " { ",
           dice.Chance(20)
               ? dice.Pick(kOddTriples)
               : Cat(dice.Pick(kNodes), " ", dice.Pick(kPredicates), " ", RandomObject(dice)),
           " } ");
  }
  Apply(remove, test::Quads(add, dictionary), dice.Pick(kAuthors));
}

void World::Apply(const std::vector<rdf::Quad>& remove, const std::vector<rdf::Quad>& add,
                  const std::string& author) {
  const rdf::TermId id =
      author.empty() ? rdf::kNoTerm : dictionary.Intern(rdf::OwnedTerm::String(author));
  knowledge::Difference<Statement> net;
  for (const rdf::Quad& quad : remove) {
    if (std::ranges::count(add, quad) == 0 && authors_.erase(quad)) net.removed.push_back({quad});
  }
  for (const rdf::Quad& quad : add) {
    if (authors_.emplace(quad, id).second) net.added.push_back({quad, id});
  }
  maker_.Apply(net, {.revision = revision() + 1, .stamp = store_ << 8, .author = id});

  std::vector<Statement>& all = revisions_.emplace_back();
  std::set<rdf::Triple> stated;
  for (const auto& [quad, by] : authors_) {
    all.push_back({quad, by});
    stated.insert(quad.triple);
  }
  feed.Latest()->knowledge.closure.Find({}, [&](const rdf::Triple& triple) {
    if (!stated.contains(triple)) all.push_back({{triple, kInferredGraph}});
    return true;
  });
}

std::set<rdf::Quad> World::Covered(const tracking::Trackers& trackers, uint64_t revision) {
  std::set<rdf::Quad> covered;
  for (const auto& [name, tracker] : trackers) AddCovered(tracker, revision, covered);
  return covered;
}

void World::AddCovered(const tracking::Tracker& tracker, uint64_t revision,
                       std::set<rdf::Quad>& out) {
  const std::string condition = tracker.filter.substr(
      tracker.filter.starts_with(test::kPrefixes) ? test::kPrefixes.size() : 0);
  const sparql::Query query =
      sparql::ParseQuery(Cat(test::kPrefixes, "SELECT ?s ?p ?o ?g { FILTER(",
                             condition.empty() ? "true" : condition, ") }"))
          .value();
  rdf::TermScope scope(dictionary);
  std::vector<rdf::TermId> constants;
  constants.reserve(query.constants.size());
  for (const rdf::Term constant : query.constants) constants.push_back(scope.Intern(constant));
  sparql::ExpressionEvaluator evaluator;
  const auto term = [&](rdf::TermId id) { return id == rdf::kNoTerm ? rdf::Term() : scope[id]; };
  for (const auto& [quad, author] : At(revision)) {
    const bool inferred = quad.graph == kInferredGraph;
    const auto [s, p, o] = quad.triple;
    const rdf::TermId row[] = {s, p, o, inferred ? rdf::kNoTerm : quad.graph};
    const std::string_view name = author == rdf::kNoTerm ? "" : term(author).text();
    if ((tracker.inferred || !inferred) &&
        PassesNaively(term(s), tracker.subjects, tracker.subject_prefixes) &&
        PassesNaively(term(p), tracker.predicates, tracker.predicate_prefixes) &&
        PassesNaively(term(o), tracker.objects, tracker.object_prefixes) &&
        PassesNaively(term(row[3]), tracker.graphs, tracker.graph_prefixes) &&
        (tracker.authors.empty() || std::ranges::count(tracker.authors, name) > 0) &&
        std::ranges::all_of(query.plan.select.where.expressions, [&](const auto& one) {
          return evaluator.Test(one, {&scope, constants.data()}, row);
        })) {
      out.insert(quad);
    }
  }
}

std::string World::Show(const rdf::Quad& quad) const {
  const auto show = [&](rdf::TermId id) {
    return id == rdf::vocab::kType
               ? "a"
               : absl::StrReplaceAll(ToAbsl(dictionary[id].text()), {{"http://example.org/", ":"}});
  };
  std::string text = Cat(show(quad.triple.s), " ", show(quad.triple.p), " ", show(quad.triple.o));
  if (quad.graph == rdf::kNoTerm) return text;
  return Cat(text, " ", quad.graph == kInferredGraph ? "inferred" : show(quad.graph));
}

tracking::Tracker RandomTracker(test::Dice& dice) {
  const auto choose = [&](int percent, const Texts& options, std::vector<rdf::OwnedTerm>& terms,
                          Texts& prefixes) {
    for (bool more = dice.Chance(percent); more; more = dice.Chance(50)) {
      const std::string text = dice.Pick(options);
      if (dice.Chance(25)) {
        prefixes.push_back(dice.Pick(kPrefixes));
      } else {
        terms.push_back(text.empty() ? rdf::OwnedTerm() : test::ParseTerm(text));
      }
    }
  };
  tracking::Tracker t = {.inferred = dice.Chance(35)};
  choose(35, kNodes, t.subjects, t.subject_prefixes);
  choose(35, {":p", ":q", "rdf:type", "owl:sameAs", ":unused"}, t.predicates, t.predicate_prefixes);
  choose(25, dice.Chance(60) ? Texts{":a", ":b", ":C", ":D", "owl:Thing"} : kLiterals, t.objects,
         t.object_prefixes);
  choose(t.inferred ? 0 : 30, {"", ":g1", ":g2", ":g11"}, t.graphs, t.graph_prefixes);
  for (bool more = !t.inferred && dice.Chance(25); more; more = dice.Chance(30)) {
    t.authors.push_back(dice.Chance(10) ? "nobody" : dice.Pick(kAuthors));
  }
  if (dice.Chance(50)) {
    t.filter = Cat(test::kPrefixes, RandomCondition(dice));
    while (dice.Chance(30))
      Append(t.filter, dice.Pick({" && ", " && ", " || "}), RandomCondition(dice));
  }
  return t;
}

}  // namespace owlpost::trackers
