// Trackers of six kinds, each on a stream of its own.

#include <ctime>
#include <vector>

#include "common/base/strings.h"
#include "services/notifier/trackers/tracker_stream.h"
#include "tests/bench/following/followers.h"

namespace owlpost::bench {
namespace {

using trackers::TrackerStream;

rdf::OwnedTerm CampusIri(std::string_view name) { return rdf::OwnedTerm::Iri(Cat(kCampus, name)); }

// A tracker, and what to say of one of the room's sensors for it to hear.
struct RoomTracker {
  tracking::Tracker tracker;
  std::string predicate;
  rdf::OwnedTerm object;
};

RoomTracker TrackerOfRoom(size_t n) {
  const std::string room = Cat("room", n);
  std::vector<rdf::OwnedTerm> sensors(10);
  for (size_t at = 0; at < 10; ++at) sensors[at] = CampusIri(Cat("sensor", 10 * n + at));
  const size_t level = 1000 + 10 * n;
  const auto high = rdf::OwnedTerm::Tagged(rdf::TermTag::kInteger, Cat(level + 5));
  switch (n % 6) {
    case 0:
      return {{.subjects = sensors}, "status", CampusIri("repaired")};
    case 1:
      return {{.objects = {CampusIri(room)}, .inferred = true}, "near", CampusIri(room)};
    case 2:
      return {{.predicates = {CampusIri("near"), CampusIri("faces")},
               .object_prefixes = {Cat(kCampus, room, "/")}},
              "near",
              CampusIri(Cat(room, "/door"))};
    case 3:
      return {{.subjects = sensors, .predicates = {CampusIri("reading")}, .filter = "?o > 99"},
              "reading",
              high};
    case 4:
      return {{.predicates = {CampusIri("threshold")},
               .filter = Cat("?o >= ", level, " && ?o < ", level + 10)},
              "threshold",
              high};
    default:
      return {{.filter = Cat("STRSTARTS(?o, 'lot ", n, ":')")},
              "serial",
              rdf::OwnedTerm::String(Cat("lot ", n, ": 1"))};
  }
}

// Returns how many statements the stream had for its client.
size_t ReadAll(TrackerStream& stream) {
  size_t statements = 0;
  while (stream.NeedsSearch()) stream.Search();
  while (stream.Next([&](const rdf::Quad&, bool) { return ++statements > 0; }).value()) continue;
  return statements;
}

class TrackedRooms final : public Followers {
 public:
  TrackedRooms(Campus& campus, size_t count)
      : campus_(campus), manager_(campus.dictionary, campus.feed) {
    for (size_t n = 0; n < count; ++n) {
      const auto wake = [this, n] { woken_.push_back(n); };
      streams_.push_back(
          TrackerStream::Open(manager_, {{{"", TrackerOfRoom(n).tracker}}}, wake).value());
      ReadAll(*streams_.back());
    }
  }

  rdf::Triple Reaching(size_t n, size_t sensor) override {
    const RoomTracker room = TrackerOfRoom(n);
    return {campus_.Iri(Cat("sensor", 10 * n + sensor)), campus_.Iri(room.predicate),
            campus_.dictionary.Intern(room.object)};
  }

  size_t Deliver() override {
    size_t reached = 0;
    for (const size_t n : woken_) reached += ReadAll(*streams_[n]) > 0 ? 1 : 0;
    woken_.clear();
    return reached;
  }

 private:
  Campus& campus_;
  trackers::UpdateManager manager_;
  std::vector<size_t> woken_;
  std::vector<std::unique_ptr<TrackerStream>> streams_;
};

}  // namespace

std::unique_ptr<Followers> MakeTrackers(Campus& campus, size_t count) {
  return std::make_unique<TrackedRooms>(campus, count);
}

std::string TimeSnapshots(Campus& campus) {
  const auto some_sensors = [&](size_t part) {
    return Cat(kCampus, "sensor", campus.rooms() / part);
  };
  const std::pair<const char*, tracking::Tracker> cases[] = {
      {"one subject", {.subjects = {CampusIri("room7")}}},
      {"a prefix, the first since the start", {.subject_prefixes = {some_sensors(20)}}},
      {"a prefix", {.subject_prefixes = {some_sensors(30)}}},
      {"a range, the first since the start", {.filter = "?o > 31.4 && ?o < 31.6"}},
      {"a range", {.filter = "?o > 41.4 && ?o < 41.6"}},
      {"an inferred class", {.objects = {CampusIri("Space")}, .inferred = true}},
      {"everything", {}},
  };
  trackers::UpdateManager manager(campus.dictionary, campus.feed);
  std::string lines;
  for (const auto& [name, tracker] : cases) {
    const std::clock_t start = std::clock();
    const size_t statements =
        ReadAll(*TrackerStream::Open(manager, {{{"", tracker}}}, [] {}).value());
    Append(lines, R"({"snapshot": ")", name, R"(", "statements": )", statements, R"(, "millis": )",
           1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, "}\n");
  }
  return lines;
}

}  // namespace owlpost::bench
