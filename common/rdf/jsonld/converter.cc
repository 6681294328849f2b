#include "common/rdf/jsonld/converter.h"

#include <utility>

#include "common/base/status.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/jsonld/expander.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

// What a thread keeps from one document to the next, so that small ones allocate nothing.
struct Workspace {
  JsonParser parser;
  Expander::Memory memory;
};

absl::Status NoTriples(std::string_view text, size_t first_line, const std::string& warning) {
  const std::string_view advice =
      text.find("\"@context\"") == text.npos ? "; plain JSON needs a context (--context)" : "";
  return ErrorAt(text, 0,
                 warning.empty() ? "the JSON yields no triple"
                                 : Cat("the JSON yields no triple: ", warning, advice),
                 first_line);
}

absl::Status ConvertIn(Workspace& workspace, const ConverterOptions& options,
                       const Context& context, std::string_view text, size_t first_line,
                       Output& output) {
  ASSIGN_OR_RETURN(const Json root, workspace.parser.Parse(text, first_line));
  const size_t quads_before = output.quads.size();
  QuadWriter writer(options, workspace.parser, output, text.size());
  Expander expander(options, workspace.memory, writer);
  if (!expander.ExpandDocument(context, root)) {
    const size_t offset = OffsetOfKey(text, root, expander.current_key());
    const absl::Status& error = expander.error();
    return {error.code(), ErrorAt(text, offset, FromAbsl(error.message()), first_line).message()};
  }
  if (output.quads.size() > quads_before || options.allow_no_triples) return absl::OkStatus();
  return NoTriples(text, first_line, writer.first_warning());
}

}  // namespace

Converter::Converter(ConverterOptions options)
    : options_(std::move(options)), context_(Context::Initial()) {
  static auto* const without_resolver = new ContextCache();
  if (options_.context_cache == nullptr) options_.context_cache = without_resolver;
}

absl::Status Converter::Start() {
  for (const std::string& given : options_.contexts) {
    const size_t start = given.find_first_not_of(" \t\r\n");
    const bool is_json = start != given.npos && (given[start] == '{' || given[start] == '[');
    size_t cost = 0;
    auto next = options_.context_cache->Apply(
        *context_, {.text = given, .is_url = !is_json, .scope = Scope::kGiven}, options_.base,
        cost);
    if (!next.ok()) return is_json ? At("the given context", next.status()) : next.status();
    context_ = *std::move(next);
  }
  return absl::OkStatus();
}

absl::Status Converter::Convert(std::string_view text, size_t first_line, Output& output) const {
  constexpr size_t kLargeDocument = size_t{1} << 20;
  if (text.size() > kLargeDocument) {
    Workspace throw_away;
    return ConvertIn(throw_away, options_, *context_, text, first_line, output);
  }
  thread_local Workspace workspace;
  return ConvertIn(workspace, options_, *context_, text, first_line, output);
}

}  // namespace owlpost::rdf::jsonld
