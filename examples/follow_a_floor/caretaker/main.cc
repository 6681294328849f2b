// Sets up a building of two floors and changes it, for floor_display_example to follow:
//
//   caretaker_example [HOST:PORT]

#include <iostream>

#include "common/base/status.h"
#include "sdk/cpp/model/server_model.h"

namespace {

using owlpost::client::Client;
using owlpost::client::Literal;
using owlpost::client::Namespace;
using owlpost::client::ServerModel;
using owlpost::client::Term;

constexpr char kBuilding[] = R"(
    PREFIX : <http://example.org/>
    PREFIX owl: <http://www.w3.org/2002/07/owl#>
    PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    BASE <http://example.org/>
    :HotRoom owl:equivalentClass [
        a owl:Restriction ; owl:onProperty :temperature ; owl:someValuesFrom [
            owl:onDatatype xsd:integer ; owl:withRestrictions ([ xsd:minInclusive 30 ]) ] ] .
    <floor2/office> :name "Office" ; :temperature 21 .
    <floor3/lab> :name "Lab" ; :temperature 20 .
    <floor3/library> :name "Library" ; :temperature 19 .)";

absl::Status LookAfterTheBuilding(const std::string& address) {
  const Namespace ex{"http://example.org/"};
  const Term graph = ex("building"), temperature = ex("temperature");
  ASSIGN_OR_RETURN(const Client client, Client::Connect({.address = address}));
  RETURN_IF_ERROR(
      client.Load({.content = kBuilding}, ex.iri + "building", {.author = "builder"}).status());

  ServerModel building(client);
  const auto set_temperature = [&](const Term& room, int degrees) -> absl::Status {
    ASSIGN_OR_RETURN(const auto old, building.Find({room, temperature}));
    return building
        .Apply({.remove = old, .add = {{room, temperature, Literal(degrees), graph}}},
               {.author = "caretaker"})
        .status();
  };
  RETURN_IF_ERROR(set_temperature(ex("floor2/office"), 35));  // The display hears nothing of it.
  RETURN_IF_ERROR(set_temperature(ex("floor3/lab"), 31));
  return set_temperature(ex("floor3/lab"), 22);
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = LookAfterTheBuilding(argc > 1 ? argv[1] : "127.0.0.1:7400");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
