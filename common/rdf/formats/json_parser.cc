#include "common/rdf/formats/json_parser.h"

#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rdf/formats/sinks.h"
#include "common/rdf/jsonld/converter.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

absl::StatusOr<jsonld::Converter> StartConverter(const ReadOptions& options) {
  jsonld::Converter converter({options.base, options.context_cache, options.contexts, options.warn,
                               options.allow_no_triples});
  RETURN_IF_ERROR(converter.Start());
  return converter;
}

absl::StatusOr<std::string_view> WholeText(Input& input) {
  ASSIGN_OR_RETURN(std::string_view text, input.Rest());
  RETURN_IF_ERROR(SkipByteOrderMark(text));
  return text;
}

// `quads` is scratch memory.
absl::Status AppendTriples(const jsonld::Converter& converter, std::string_view text,
                           size_t first_line, std::vector<Quad>& quads, EventBatch& batch) {
  quads.clear();
  jsonld::Output output = {batch.terms, quads};
  RETURN_IF_ERROR(converter.Convert(text, first_line, output));
  for (const Quad& quad : quads) batch.triples.push_back(quad.triple);
  return absl::OkStatus();
}

// Moves the output to the sink.
absl::Status Drain(jsonld::Output& output, StatementSink& sink) {
  const TermTable& terms = output.terms;
  RecentTerm subject;
  RecentTerm predicate;
  const Quad* last = nullptr;
  for (const Quad& quad : output.quads) {
    if (last == nullptr || last->graph != quad.graph) {
      RETURN_IF_ERROR(sink.SetGraph(quad.graph == kNoTerm ? Term() : terms[quad.graph]));
    }
    subject.Assign(terms[quad.triple.s]);
    predicate.Assign(terms[quad.triple.p]);
    RETURN_IF_ERROR(sink.Add(subject, predicate, terms[quad.triple.o]));
    last = &quad;
  }
  output.terms.Clear();
  output.quads.clear();
  return absl::OkStatus();
}

}  // namespace

absl::Status ParseJson(Input& input, const ReadOptions& options, StatementSink& sink) {
  ASSIGN_OR_RETURN(const jsonld::Converter converter, StartConverter(options));
  QuadBatch batch;
  jsonld::Output output = {batch.terms, batch.quads};
  if (options.format == Format::kJsonLd) {
    ASSIGN_OR_RETURN(const std::string_view text, WholeText(input));
    RETURN_IF_ERROR(converter.Convert(text, 1, output));
    return Drain(output, sink);
  }
  while (true) {
    ASSIGN_OR_RETURN(const std::string_view line, input.NextFilledLine());
    if (line.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(converter.Convert(line, input.line_number(), output));
    RETURN_IF_ERROR(Drain(output, sink));
  }
}

absl::Status AppendJsonTriples(Input& input, const ReadOptions& options, EventBatch& batch) {
  ASSIGN_OR_RETURN(const jsonld::Converter converter, StartConverter(options));
  ASSIGN_OR_RETURN(const std::string_view text, WholeText(input));
  std::vector<Quad> quads;
  quads.reserve(32);
  return AppendTriples(converter, text, 1, quads, batch);
}

absl::Status ReadJsonLines(Input& input, const ReadOptions& options, const EventOptions& events,
                           EventConsumer consume) {
  ASSIGN_OR_RETURN(const jsonld::Converter converter, StartConverter(options));
  EventBatch batch;
  std::vector<Quad> quads;
  const auto hand_over = [&] { return HandOver(batch, consume); };
  while (true) {
    ASSIGN_OR_RETURN(const std::string_view line, input.NextFilledLine(hand_over));
    if (line.empty()) return hand_over();
    const auto begin = static_cast<uint32_t>(batch.triples.size());
    absl::Status status = AppendTriples(converter, line, input.line_number(), quads, batch);
    if (status.ok()) {
      batch.events.push_back({Cat(events.name, ":", input.line_number()), begin,
                              static_cast<uint32_t>(batch.triples.size())});
      if (IsFull(batch, events)) RETURN_IF_ERROR(hand_over());
    } else if (events.on_bad_event && absl::IsInvalidArgument(status)) {
      events.on_bad_event(status);
      if (batch.events.empty()) batch.terms.Clear();
    } else {
      return status;
    }
  }
}

}  // namespace owlpost::rdf
