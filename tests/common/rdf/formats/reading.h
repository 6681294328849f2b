#pragma once

// What the tests of the readers share.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "common/base/strings.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/validate.h"
#include "tests/support/rdf/isomorphism.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {

// Whether `text` gives the quads of `trig`, which has the prefixes of tests/support/rdf/turtle.h.
inline testing::AssertionResult ReadsAs(std::string_view text, const rdf::ReadOptions& options,
                                        std::string_view trig) {
  const absl::StatusOr<rdf::QuadBatch> read = rdf::ReadQuads(text, options);
  const absl::Status status = read.ok() ? rdf::Validate(*read) : read.status();
  if (!status.ok()) return testing::AssertionFailure() << status;
  return Isomorphic(*read, ParseTriG(trig));
}

// The message with which `text` is refused as bad input.
inline std::string RefusalOf(std::string_view text, const rdf::ReadOptions& options) {
  const absl::Status status = rdf::ReadQuads(text, options).status();
  return absl::IsInvalidArgument(status) ? std::string(status.message())
                                         : "not refused: " + status.ToString();
}

inline std::string Repeat(std::string_view text, int times) {
  std::string repeated;
  for (; times > 0; --times) repeated += text;
  return repeated;
}

}  // namespace owlpost::test
