#include "common/rdf/formats/reader.h"

#include <limits>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/event_spool.h"
#include "common/rdf/formats/json_parser.h"
#include "common/rdf/formats/line_parser.h"
#include "common/rdf/formats/rdfxml_parser.h"
#include "common/rdf/formats/serd_parser.h"
#include "common/rdf/formats/sinks.h"

namespace owlpost::rdf {
namespace {

absl::Status Parse(Input& input, const ReadOptions& options, StatementSink& sink) {
  switch (options.format) {
    case Format::kTurtle:
    case Format::kTriG:
      return ParseTurtle(input, options, sink);
    case Format::kNTriples:
    case Format::kNQuads:
      return ParseLines(input, options, sink);
    case Format::kRdfXml:
      return ParseRdfXml(input, options, sink);
    case Format::kJsonLd:
    case Format::kJsonLines:
      return ParseJson(input, options, sink);
  }
  return InvalidArgument("unknown format");
}

template <typename Sink>
absl::Status ParseAndFinish(Input& input, const ReadOptions& options, Sink sink) {
  RETURN_IF_ERROR(Parse(input, options, sink));
  return sink.Finish();
}

}  // namespace

absl::StatusOr<QuadBatch> ReadQuads(Input input, const ReadOptions& options) {
  QuadBatch whole;
  const auto keep = [&whole](QuadBatch& part) {
    whole = std::move(part);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(
      ParseAndFinish(input, options, QuadSink(std::numeric_limits<size_t>::max(), keep)));
  return whole;
}

absl::Status ReadQuadParts(Input input, const ReadOptions& options, QuadConsumer consume) {
  constexpr size_t kPartSize = 8192;
  return ParseAndFinish(input, options, QuadSink(kPartSize, consume));
}

absl::Status AppendEvent(Input input, const ReadOptions& options, std::string id,
                         EventBatch& batch) {
  const auto begin = static_cast<uint32_t>(batch.triples.size());
  TripleSink sink(batch);
  absl::Status status = options.format == Format::kJsonLd ? AppendJsonTriples(input, options, batch)
                                                          : Parse(input, options, sink);
  if (status.ok()) {
    batch.events.push_back({std::move(id), begin, static_cast<uint32_t>(batch.triples.size())});
  } else {
    batch.triples.resize(begin);
  }
  return status;
}

absl::Status ReadEvents(Input input, const ReadOptions& options, const EventOptions& events,
                        EventConsumer consume) {
  if (options.format == Format::kJsonLines) return ReadJsonLines(input, options, events, consume);
  if (!HasGraphEvents(options.format)) {
    EventBatch batch;
    RETURN_IF_ERROR(AppendEvent(std::move(input), options, events.name, batch));
    return consume(batch);
  }
  if (events.streaming) return ParseAndFinish(input, options, StreamingEventSink(events, consume));
  EventSpool spool;
  const auto keep = [&spool](const EventBatch& pieces) { return spool.Add(pieces); };
  StreamingEventSink sink(events, keep);
  sink.OnBadRun([&spool](std::string id) { spool.Drop(std::move(id)); });
  RETURN_IF_ERROR(Parse(input, options, sink));
  RETURN_IF_ERROR(sink.Finish());
  return spool.Replay(events, consume);
}

}  // namespace owlpost::rdf
