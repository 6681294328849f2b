#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

// Reads users' SPARQL. A path may be "-", for standard input, and errors start with the path.
namespace owlpost::cli {

struct QueryText {
  std::string name;   // The subscription's name: a file's stem, or a line's "name".
  std::string text;   // With no byte order mark, and with LF for a file's CRLF.
  std::string base;   // `base` if that was given, or else the file's own IRI.
  std::string place;  // To put before an error in the text: "hot.rq", "subs.jsonl: line 7 (hot)".

  // What a line of a .jsonl file may add to its name and query, as it may a "base". Else empty.
  std::string inbox;
  std::string payload;
};

// Reads one query or update.
absl::StatusOr<QueryText> ReadQueryFile(const std::string& path, const std::string& base);

// Hands over the subscriptions of a .rq file, of a folder of them (by name), or of a .jsonl file.
// A name used twice, or a path with no subscription, is an error. The consumer may move from its
// argument; its error stops the reading and is returned as it is.
absl::Status ReadSubscriptions(const std::string& path, const std::string& base,
                               absl::FunctionRef<absl::Status(QueryText&)> consume);

// A whole file, unpacked if it is gzip, with no byte order mark.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);

}  // namespace owlpost::cli
