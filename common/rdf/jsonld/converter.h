#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "common/rdf/term_table.h"

namespace owlpost::rdf::jsonld {

class ContextCache;
struct Context;

// See rdf::ReadOptions, which the views point into.
struct ConverterOptions {
  std::string_view base;
  ContextCache* context_cache = nullptr;
  absl::Span<const std::string> contexts;
  std::function<void(std::string_view)> warn;
  bool allow_no_triples = false;
};

// Where quads are added. After an error, some of the document's may be there.
struct Output {
  TermTable& terms;
  std::vector<Quad>& quads;
  size_t blank_count = 0;  // Blank nodes are labelled b0, b1 and so on, from here.
};

// JSON-LD 1.1 to RDF, for any number of documents. Not thread-safe, but cheap to make.
class Converter {
 public:
  explicit Converter(ConverterOptions options);

  // Compiles the contexts of the options. Call it once, before Convert().
  absl::Status Start();

  // Errors count lines from `first_line`.
  absl::Status Convert(std::string_view text, size_t first_line, Output& output) const;

 private:
  ConverterOptions options_;
  std::shared_ptr<const Context> context_;
};

}  // namespace owlpost::rdf::jsonld
