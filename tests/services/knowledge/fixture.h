#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "common/storage/memory_store.h"
#include "sdk/cpp/client.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using Lines = std::vector<std::string>;

// A server on storage that can fail, and a client of it. Texts get the prefixes of turtle.h. In
// results a term is its text, with no namespace.
class KnowledgeTest : public ::testing::Test {
 protected:
  client::Client Connect(absl::Duration patience = absl::Seconds(120)) const;
  void Restart();

  absl::StatusOr<client::ChangeReport> Update(const std::string& update,
                                              const client::TransactionOptions& options = {}) const;
  absl::StatusOr<client::LoadReport> Load(const std::string& trig, const std::string& graph,
                                          const client::TransactionOptions& options = {}) const;

  // Sorted lines such as "a p 1 in g by ada", without the graph or author if there is none.
  Lines Stated(client::Selection selection = {}) const;

  // A sorted line for each row or triple, or else one for the error.
  Lines Query(const std::string& query, const client::SparqlOptions& options = {}) const;

  storage::MemoryStore storage_;
  TestServer server_{{.storage = &storage_}};
  client::Client client_ = Connect();
};

}  // namespace owlpost::test
