#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/blocking_queue.h"
#include "sdk/cpp/model/local_model.h"
#include "sdk/cpp/model/server_model.h"
#include "tests/support/server/raw_client.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::client {

inline Term Ex(std::string_view name) { return Namespace{"http://example.org/"}(name); }

// Such as "a p 7 g, a q 7 inferred", sorted.
inline std::string Brief(const std::vector<Statement>& statements, const std::string& sign = "") {
  std::vector<std::string> lines;
  for (const auto& [s, p, o, graph, inferred] : statements) {
    std::string line = Cat(sign, s.text(), " ", p.text(), " ", o.text());
    if (inferred || !graph.empty()) Append(line, " ", inferred ? "inferred" : graph.text());
    lines.push_back(absl::StrReplaceAll(line, {{"http://example.org/", ""}}));
  }
  std::ranges::sort(lines);
  return absl::StrJoin(lines, ", ");
}

inline std::string Content(const Model& model, const Pattern& pattern = {}) {
  return Brief(model.Find(pattern).value());
}

// Keeps changes as lines such as "transaction by ann: -a p 1 +a p 2".
class Hearer {
 public:
  ChangeListener listener() {
    return [this](const Change& change) {
      const char* kCauses[] = {"transaction", "trackers", "transient", "recovery", "gap"};
      std::string line = kCauses[static_cast<int>(change.cause)];
      Append(line, change.author.empty() ? "" : " by ", change.author, ":");
      if (!change.removed.empty()) Append(line, " ", Brief(change.removed, "-"));
      if (!change.added.empty()) Append(line, " ", Brief(change.added, "+"));
      lines_.Push(std::move(line));
    };
  }

  std::string Next() { return *lines_.Pop(); }

  // All that has been heard so far, and not yet taken.
  std::vector<std::string> Take() {
    lines_.Push("");
    std::vector<std::string> lines;
    for (std::string line; !(line = Next()).empty();) lines.push_back(line);
    return lines;
  }

 private:
  BlockingQueue<std::string> lines_;
};

class ModelTest : public testing::Test {
 protected:
  static Client Connect(const std::string& address) {
    return Client::Connect({.address = address, .connect_timeout = absl::Seconds(60)}).value();
  }

  // Returns the revision.
  uint64_t Run(const std::string& update, const std::string& author = "") {
    return store_.Update(test::WithPrefixes(update), {.author = author}).value().revision;
  }

  std::unique_ptr<LocalModel> Open(std::optional<Trackers> trackers, const std::string& file = "") {
    return LocalModel::Open(client_, {std::move(trackers), file, heard_.listener()}).value();
  }

  test::TestServer server_;
  Client client_ = Connect(server_.address());
  ServerModel store_{client_};
  Hearer heard_;
  test::TempDir folder_;
};

}  // namespace owlpost::client
