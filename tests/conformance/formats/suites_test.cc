#include <gtest/gtest.h>

#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/validate.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/isomorphism.h"
#include "tests/support/rdf/suite.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::rdf {
namespace {

testing::AssertionResult ReadsAsExpected(const test::SuiteCase& one) {
  const absl::StatusOr<QuadBatch> read = ReadQuads(
      one["input"],
      {.format = *ParseFormat(one["format"]), .base = one["base"], .allow_no_triples = true});
  if (one["expect"] == "error") {
    if (absl::IsInvalidArgument(read.status())) return testing::AssertionSuccess();
    return testing::AssertionFailure() << read.status() << " for\n" << one["input"];
  }
  const absl::Status status = read.ok() ? Validate(*read) : read.status();
  if (!status.ok()) return testing::AssertionFailure() << status << " for\n" << one["input"];
  if (!one.Has("nquads")) return testing::AssertionSuccess();
  return test::Isomorphic(*read, test::ParseNQuads(one["nquads"]));
}

TEST(FormatSuitesTest, RdfSyntax) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(test::ReadSuite("rdf-syntax"), {}, 0.99, ReadsAsExpected);
}

TEST(FormatSuitesTest, JsonLd) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(test::ReadSuite("jsonld"), {}, 0.97, ReadsAsExpected);
}

}  // namespace
}  // namespace owlpost::rdf
