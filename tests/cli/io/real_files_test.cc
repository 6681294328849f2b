// Every ontology and example under ../shared/real.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "cli/io/input_files.h"
#include "common/base/strings.h"
#include "common/rdf/formats/validate.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace owlpost::cli {
namespace {

const std::map<std::string, int> kLinesOfErrors = {
    {"dht22.ttl", 115},           {"ip68.ttl", 87},           {"seismograph-sosa.ttl", 29},
    {"tree-height-sosa.ttl", 30}, {"ebu3b_brick.ttl", 10977}, {"example1CITY.ttl", 13}};

// As their publishers count them.
const std::map<std::string, size_t> kTripleCounts = {{"sosa.ttl", 345},
                                                     {"ssn.ttl", 520},
                                                     {"ssn.rdf", 520},
                                                     {"Brick-1.4.4.ttl", 53959},
                                                     {"Brick-1.2.1.ttl", 29833},
                                                     {"soda_brick.ttl", 3774},
                                                     {"saref.ttl", 908},
                                                     {"prov-o.ttl", 1146},
                                                     {"FOAF.rdf", 631},
                                                     {"univ-bench.owl", 295},
                                                     {"university0-0.owl", 8521},
                                                     {"pizza.owl", 1938},
                                                     {"activitystreams2.owl", 951},
                                                     {"schemaorg-current-https.ttl", 17949}};

InputFiles WithContextsFor(const std::string& path) {
  const auto real = [](const char* name) {
    return test::SharedPath(Cat("real/", name, ".jsonld"));
  };
  InputFlags flags;
  if (path.find("/ngsi-ld/") == std::string::npos) {
    flags.contexts = {"https://www.w3.org/ns/activitystreams=" +
                      real("activitystreams/activitystreams")};
    return InputFiles::Create(flags).value();
  }
  flags.contexts = {real("ngsi-ld/ngsi-ld-core-context")};
  for (const char* site : {"raw.githubusercontent.com/smart-data-models/dataModel.Weather/master",
                           "smart-data-models.github.io/dataModel.Weather"}) {
    flags.contexts.push_back(
        Cat("https://", site, "/context.jsonld=", real("ngsi-ld/weather-context")));
  }
  return InputFiles::Create(flags).value();
}

// Reads the file as knowledge and as an event, which must fare alike.
absl::StatusOr<size_t> CountTriples(const std::string& path) {
  InputFiles files = WithContextsFor(path);
  const absl::Status loaded =
      files.ReadKnowledge(path, [](const rdf::QuadBatch& part) { return rdf::Validate(part); });
  std::set<rdf::Triple> triples;
  absl::Status published = files.ReadEvents(path, [&](const rdf::EventBatch& batch) {
    triples.insert(batch.triples.begin(), batch.triples.end());
    return rdf::Validate(batch);
  });
  EXPECT_EQ(loaded, published);
  if (!published.ok()) return published;
  return triples.size();
}

TEST(RealFilesTest, ValidOnesAreReadAndInvalidOnesAreRefusedAtTheRightLine) {
  SKIP_WITHOUT_SHARED();
  std::map<std::string, size_t> counts;
  size_t refused = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(test::SharedPath("real"))) {
    const std::filesystem::path& path = entry.path();
    const std::set<std::string> kRdf = {".ttl", ".owl", ".rdf"};
    if (!kRdf.contains(path.extension()) && path.parent_path().filename() != "examples") continue;
    const absl::StatusOr<size_t> count = CountTriples(path);
    if (const auto error = kLinesOfErrors.find(path.filename()); error != kLinesOfErrors.end()) {
      EXPECT_THAT(std::string(count.status().message()),
                  testing::StartsWith(Cat(path.string(), ": line ", error->second, ", column ")));
      ++refused;
    } else {
      EXPECT_GT(counts[path.filename()] = count.value_or(0), 0) << path << count.status();
    }
  }
  EXPECT_EQ(refused, kLinesOfErrors.size());
  EXPECT_THAT(counts, testing::IsSupersetOf(kTripleCounts));
}

TEST(RealFilesTest, EveryContextCompiles) {
  SKIP_WITHOUT_SHARED();
  for (const char* name : {"activitystreams/activitystreams", "ngsi-ld/ngsi-ld-core-context",
                           "ngsi-ld/weather-context", "schema-org/schemaorgcontext"}) {
    EXPECT_OK(InputFiles::Create({.contexts = {test::SharedPath(Cat("real/", name, ".jsonld"))}}));
  }
}

}  // namespace
}  // namespace owlpost::cli
