// Shows the rooms of the third floor whenever they change, until its input ends. Run it beside
// caretaker_example, which changes the building:
//
//   floor_display_example [HOST:PORT]

#include <iostream>
#include <limits>

#include "common/base/status.h"
#include "sdk/cpp/model/local_model.h"

namespace {

using owlpost::client::Change;
using owlpost::client::Client;
using owlpost::client::LocalModel;
using owlpost::client::Model;

// The query runs in this process, on the one floor that the model holds.
absl::Status ShowRooms(const Model& floor) {
  ASSIGN_OR_RETURN(const auto rooms, floor.Query(R"(
      PREFIX : <http://example.org/>
      SELECT ?name ?degrees (EXISTS { ?room a :HotRoom } AS ?hot)
      WHERE { ?room :name ?name ; :temperature ?degrees } ORDER BY ?name)"));
  for (const auto& room : rooms.rows) {
    std::cout << ' ' << room["name"].text() << ' ' << room["degrees"].text()
              << (room["hot"].text() == "true" ? " (hot);" : ";");
  }
  std::cout << '\n' << std::flush;
  return absl::OkStatus();
}

absl::Status FollowTheFloor(const std::string& address) {
  ASSIGN_OR_RETURN(const Client client, Client::Connect({.address = address}));
  ASSIGN_OR_RETURN(const auto floor, LocalModel::Open(client));
  const auto show = [&](const Change& change) {
    std::cout << (change.author.empty() ? "now" : change.author) << ':';
    if (const absl::Status shown = ShowRooms(*floor); !shown.ok()) std::cerr << shown << '\n';
  };
  ASSIGN_OR_RETURN(const auto listening, floor->Listen(show));
  RETURN_IF_ERROR(floor->Track(
      "third floor", {.subject_prefixes = {"http://example.org/floor3/"}, .inferred = true}));
  std::cerr << "following the third floor; press Ctrl-D to stop\n";
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  return floor->status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = FollowTheFloor(argc > 1 ? argv[1] : "127.0.0.1:7400");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
