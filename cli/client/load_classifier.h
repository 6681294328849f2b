#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/classify/classify_flags.h"
#include "common/rdf/batch.h"
#include "sdk/cpp/knowledge.h"
#include "sdk/cpp/loader.h"

namespace owlpost::cli {

// Adds to a load the class hierarchy of the schema as that load will leave it: the axioms of its
// own files, and those of the server's other graphs.
class LoadClassifier {
 public:
  LoadClassifier(const ClassifyFlags& flags, client::KnowledgeClient server);

  // These hear of what the loader is given.
  void Replace(const std::string& graph);
  void Add(const rdf::QuadBatch& part, const std::string& graph);

  // Call these just before and after the load is committed. If someone else changed the schema in
  // between, the second drops the hierarchy again, and fails.
  absl::Status AddHierarchyTo(client::Loader& loader);
  absl::Status Confirm();

 private:
  void KeepSchemaOf(const rdf::QuadBatch& part, bool of_server, std::vector<rdf::Quad>& schema);
  absl::StatusOr<std::vector<rdf::Quad>> FetchOtherGraphs();

  const ClassifyFlags& flags_;
  const client::KnowledgeClient server_;
  rdf::Dictionary dictionary_;
  std::set<rdf::TermId> replaced_;
  std::vector<rdf::Quad> loaded_, others_;
};

}  // namespace owlpost::cli
