#include "common/rdf/formats/serd_parser.h"

#include <serd/serd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/rdf/formats/serd_terms.h"
#include "common/rdf/formats/turtle_scanner.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

std::string MessageOf(const SerdError& error) {
  char text[256] = "";
  va_list arguments;
  va_copy(arguments, *error.args);
  std::vsnprintf(text, sizeof text, error.fmt, arguments);
  va_end(arguments);
  if (std::string_view(text).starts_with("invalid UTF-8")) {
    return "the text is not valid UTF-8; save it as UTF-8";
  }
  const std::string message = absl::StrReplaceAll(
      absl::StripTrailingAsciiWhitespace(text),
      {{"`\xFF'", "the end of the text"},
       {"`\n'", "the end of the line"},
       {"`", "'"},
       {"missing ';' or '.'", "expected ';' or '.' before this"},
       {"expected: ':', '<', or '_'", "expected an IRI, a blank node or a quoted literal"},
       {"bad verb", "expected a predicate"},
       {"bad subject", "expected a subject"},
       {"missing IRI scheme", "this format has no relative IRIs"}});
  return Excerpt(message);
}

// Drives serd. It is given one byte at a time, which is the
// only way to know where it is when it calls back, and to keep it from waiting for a full page.
class SerdParser {
 public:
  SerdParser(Input& input, const ReadOptions& options, StatementSink& sink, size_t first_line)
      : input_(input),
        options_(options),
        sink_(sink),
        scanner_(options),
        first_line_(first_line),
        terms_(options.base, line_based()) {}

  // Reads up to the end or to the first fault. Returns the input's or the sink's error.
  absl::Status Run();

  // Reports the fault to the sink, and finds the place to run from next.
  absl::Status Recover();

  const absl::Status& fault() const { return fault_; }

 private:
  // A position in a statement, and the node that was last there.
  struct Position {
    SerdType type = SERD_NOTHING;
    std::string text;
    RecentTerm recent;
  };

  static size_t ReadByte(void* byte, size_t, size_t, void* self);
  bool NextToken();
  bool NextLines();
  absl::StatusOr<Blame> BlameGraph(bool hides_another);
  void SkipToNextGraph(bool in_braces);

  bool OnBase(const SerdNode& iri);
  bool OnPrefix(const SerdNode& name, const SerdNode& iri);
  bool OnStatement(const SerdNode* graph, const SerdNode& subject, const SerdNode& predicate,
                   const SerdNode& object, const SerdNode* datatype, const SerdNode* language);
  bool EnterGraph(const SerdNode* graph);
  bool Update(Position& position, const SerdNode& node);
  void ForgetPositions();

  bool line_based() const {
    return options_.format == Format::kNTriples || options_.format == Format::kNQuads;
  }
  bool stopped() const { return !fault_.ok() || !error_.ok(); }
  bool Check(absl::Status status);
  bool Made(bool made) { return made || Fail(terms_.cause(), terms_.culprit()); }

  // Records the first fault, at the last `culprit` that was read or else where serd is.
  bool Fail(std::string_view cause, std::string_view culprit = "");
  std::string_view DescribeEarlyEnd() const;

  Input& input_;
  const ReadOptions& options_;
  StatementSink& sink_;
  TurtleScanner scanner_;
  absl::Status error_;  // The input's or the sink's.
  absl::Status fault_;  // The document's.
  size_t fault_offset_ = 0;
  size_t retried_line_ = 0;

  std::string_view lines_;  // What the input last gave.
  size_t first_line_;       // The number of the first of them.
  std::string_view rest_;   // Their part that the scanner has not seen.
  std::string_view token_;  // What serd has not had of the last token.
  const char* cursor_ = nullptr;
  bool ended_ = false;
  std::string last_line_;
  size_t last_line_number_ = 1;

  SerdTerms terms_;
  Position graph_, subject_, predicate_;
  OwnedTerm object_;
  bool graph_announced_ = false;
  bool graph_has_statements_ = false;  // Since the last brace.
  bool graph_opened_ = false;          // The last brace was '{', or is a '}' just now read.
  std::string before_brace_;           // The last token outside braces: a graph's name, if any.
  bool between_statements_ = true;
};

absl::Status SerdParser::Run() {
  const auto on_base = [](void* self, const SerdNode* iri) {
    return static_cast<SerdParser*>(self)->OnBase(*iri) ? SERD_SUCCESS : SERD_ERR_BAD_ARG;
  };
  const auto on_prefix = [](void* self, const SerdNode* name, const SerdNode* iri) {
    return static_cast<SerdParser*>(self)->OnPrefix(*name, *iri) ? SERD_SUCCESS : SERD_ERR_BAD_ARG;
  };
  const auto on_statement = [](void* self, SerdStatementFlags, const SerdNode* graph,
                               const SerdNode* s, const SerdNode* p, const SerdNode* o,
                               const SerdNode* datatype, const SerdNode* language) {
    const bool ok =
        static_cast<SerdParser*>(self)->OnStatement(graph, *s, *p, *o, datatype, language);
    return ok ? SERD_SUCCESS : SERD_ERR_BAD_ARG;
  };
  const auto on_error = [](void* self, const SerdError* error) {
    static_cast<SerdParser*>(self)->Fail(MessageOf(*error));
    return SERD_SUCCESS;
  };

  // serd's N-Triples reader takes much of Turtle, so its N-Quads reader serves for both.
  const SerdSyntax terse = options_.format == Format::kTriG ? SERD_TRIG : SERD_TURTLE;
  const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
      serd_reader_new(line_based() ? SERD_NQUADS : terse, this, nullptr, on_base, on_prefix,
                      on_statement, nullptr),
      serd_reader_free);
  serd_reader_set_strict(reader.get(), true);
  serd_reader_set_error_sink(reader.get(), on_error, this);
  const SerdStatus status =
      serd_reader_read_source(reader.get(), ReadByte, [](void*) { return 0; }, this, nullptr, 1);

  // serd gives up on some faults without a word, and calls an empty document a failure.
  if (status > SERD_FAILURE || !ended_ || !between_statements_ || scanner_.in_braces()) {
    Fail("this is not valid here");
  }
  return error_;
}

size_t SerdParser::ReadByte(void* byte, size_t, size_t, void* self) {
  auto& parser = *static_cast<SerdParser*>(self);
  const bool starts_token = parser.token_.empty();
  if (starts_token && !parser.NextToken()) return 0;
  parser.cursor_ = parser.token_.data();
  if (starts_token && parser.scanner_.ends_statement()) {
    *static_cast<char*>(byte) = ' ';
    return 1;
  }
  *static_cast<char*>(byte) = parser.token_.front();
  parser.token_.remove_prefix(1);
  return 1;
}

bool SerdParser::NextToken() {
  if (stopped() || (rest_.empty() && !NextLines())) return false;
  if (!scanner_.in_long_string() && (scanner_.last_byte() == '{' || scanner_.last_byte() == '}')) {
    graph_has_statements_ = false;
    graph_opened_ = scanner_.in_braces();
  }
  token_ = scanner_.Next(rest_);
  if (token_.empty()) {
    cursor_ = rest_.data();
    return Fail(scanner_.fault());
  }
  if (token_[0] != '#' && !absl::ascii_isspace(token_[0])) {
    between_statements_ = scanner_.ends_statement() || token_.back() == '}';
    if (options_.format == Format::kTriG && !scanner_.in_braces() && token_ != "}")
      before_brace_ = token_;
  }
  return true;
}

bool SerdParser::NextLines() {
  if (ended_) return false;
  // The input reuses its memory, so the last line with any text is kept, for faults at the end.
  const std::string_view text = FromAbsl(absl::StripTrailingAsciiWhitespace(ToAbsl(lines_)));
  first_line_ += std::ranges::count(text, '\n');
  if (!text.empty()) {
    last_line_ = text.substr(text.rfind('\n') + 1);
    last_line_number_ = first_line_;
  }
  first_line_ += std::ranges::count(lines_.substr(text.size()), '\n');
  lines_ = {};
  if (input_.WouldWait()) {
    graph_announced_ = false;
    if (!Check(sink_.Pause(scanner_.last_byte() == '}' && !scanner_.in_long_string())))
      return false;
  }
  const absl::StatusOr<std::string_view> lines = input_.NextLines();
  if (!Check(lines.status())) return false;
  lines_ = rest_ = *lines;
  cursor_ = lines_.data();
  terms_.AddInput(lines_.size());
  ended_ = lines_.empty();
  return !ended_;
}

absl::Status SerdParser::Recover() {
  const size_t offset = std::min(fault_offset_, lines_.size());
  const size_t line_start = lines_.substr(0, offset).rfind('\n') + 1;
  const size_t line_number = first_line_ + std::ranges::count(lines_.substr(0, offset), '\n');
  // If the fault is the start of the next graph, the one before lacks its '}'.
  const size_t mark = lines_.find_first_of("{}\"'\n", line_start);
  const bool retry = graph_has_statements_ && mark != lines_.npos && mark >= offset &&
                     lines_[mark] == '{' &&
                     std::exchange(retried_line_, line_number) != line_number;
  rest_ = lines_.substr(retry ? line_start : offset);
  const bool skips_a_brace = !retry && rest_.substr(0, rest_.find('\n')).find('{') != rest_.npos;
  ASSIGN_OR_RETURN(const Blame blame, BlameGraph(skips_a_brace || scanner_.in_long_string()));
  RETURN_IF_ERROR(sink_.Reject(std::exchange(fault_, absl::OkStatus()), blame));

  const bool in_braces = scanner_.in_braces();
  scanner_ = TurtleScanner(options_);
  token_ = {};
  graph_announced_ = graph_has_statements_ = graph_opened_ = false;
  between_statements_ = true;
  if (!retry) SkipToNextGraph(in_braces);
  return error_;
}

// serd names a graph only with its statements, so for a fault in the first one we name it
// ourselves.
absl::StatusOr<Blame> SerdParser::BlameGraph(bool hides_another) {
  const bool sure = graph_opened_ && !hides_another;
  if (graph_has_statements_) return sure ? Blame::kThisGraph : Blame::kLikelyThisGraph;
  if (!sure || before_brace_.empty()) return Blame::kNoKnownGraph;
  const bool is_iri = before_brace_.starts_with('<');
  const std::string text =
      is_iri ? before_brace_.substr(1, before_brace_.size() - 2) : before_brace_;
  const SerdNode name = serd_node_from_string(is_iri ? SERD_URI : SERD_CURIE,
                                              reinterpret_cast<const uint8_t*>(text.c_str()));
  OwnedTerm graph;
  if (!terms_.ToResource(name, graph)) return Blame::kNoKnownGraph;
  RETURN_IF_ERROR(sink_.SetGraph(graph));
  return Blame::kThisGraph;
}

// Quotes may be unbalanced here, so it goes by whole lines: a graph is taken to end with a line
// that ends in '}', or before one that opens another.
void SerdParser::SkipToNextGraph(bool in_braces) {
  for (bool first = true; !rest_.empty() || NextLines(); first = false) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    const bool opens = line.substr(0, line.find_first_of("\"'")).find('{') != line.npos;
    if (opens && !first) return;
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    const bool closes = FromAbsl(absl::StripTrailingAsciiWhitespace(ToAbsl(line))).ends_with('}');
    in_braces = (in_braces || opens) && !closes;
    if (!in_braces) return;
  }
}

bool SerdParser::OnBase(const SerdNode& iri) {
  ForgetPositions();
  return Made(terms_.SetBase(iri));
}

bool SerdParser::OnPrefix(const SerdNode& name, const SerdNode& iri) {
  ForgetPositions();
  return Made(terms_.SetPrefix(name, iri));
}

// After a directive, the same text may mean another IRI.
void SerdParser::ForgetPositions() {
  graph_.type = subject_.type = predicate_.type = SERD_NOTHING;
  graph_announced_ = false;
  between_statements_ = true;
  before_brace_.clear();
}

bool SerdParser::OnStatement(const SerdNode* graph, const SerdNode& subject,
                             const SerdNode& predicate, const SerdNode& object,
                             const SerdNode* datatype, const SerdNode* language) {
  if (stopped() || !EnterGraph(graph)) return false;
  return Update(subject_, subject) && Update(predicate_, predicate) &&
         Made(object.type == SERD_LITERAL ? terms_.ToLiteral(object, datatype, language, object_)
                                          : terms_.ToResource(object, object_)) &&
         Check(sink_.Add(subject_.recent, predicate_.recent, object_));
}

bool SerdParser::EnterGraph(const SerdNode* graph) {
  if (!IsPresent(graph)) {
    if (std::exchange(graph_.type, SERD_NOTHING) != SERD_NOTHING) graph_announced_ = false;
  } else if (graph->type != graph_.type || TextOf(*graph) != graph_.text) {
    if (options_.format != Format::kTriG && options_.format != Format::kNQuads) {
      return Fail("this format has no graph names; give the format as nquads", TextOf(*graph));
    }
    graph_announced_ = false;
    if (!Update(graph_, *graph)) return false;
  }
  graph_has_statements_ = true;
  if (std::exchange(graph_announced_, true)) return true;
  return Check(sink_.SetGraph(IsPresent(graph) ? graph_.recent.term() : Term()));
}

bool SerdParser::Update(Position& position, const SerdNode& node) {
  if (node.type == position.type && TextOf(node) == position.text) {
    // Each batch will need a copy.
    return Made(terms_.Spend(position.recent.term().bytes().size() / 8));
  }
  position.type = SERD_NOTHING;
  if (!Made(terms_.ToResource(node, position.recent.Replace()))) return false;
  position.type = node.type;
  position.text = TextOf(node);
  return true;
}

bool SerdParser::Check(absl::Status status) {
  if (status.ok()) return true;
  error_.Update(std::move(status));
  token_ = {};
  return false;
}

bool SerdParser::Fail(std::string_view cause, std::string_view culprit) {
  if (stopped()) return false;
  token_ = {};  // Not every error stops serd, but the end of its input does.
  const std::string_view text = ended_ ? last_line_ : lines_;
  fault_offset_ = ended_ ? text.size() : cursor_ - text.data();
  const size_t found =
      culprit.empty() ? text.npos : text.substr(0, fault_offset_ + 1).rfind(culprit);
  fault_ = ErrorAt(text, found == text.npos ? fault_offset_ : found,
                   ended_ && culprit.empty() ? DescribeEarlyEnd() : cause,
                   ended_ ? last_line_number_ : first_line_);
  return false;
}

std::string_view SerdParser::DescribeEarlyEnd() const {
  if (scanner_.in_long_string()) return "the text ends inside a long string";
  if (scanner_.in_braces()) return "the text ends inside a graph; is a '}' missing?";
  return "the statement is not complete; is a '.' missing?";
}

}  // namespace

absl::Status ParseTurtle(Input& input, const ReadOptions& options, StatementSink& sink) {
  SerdParser parser(input, options, sink, 1);
  RETURN_IF_ERROR(parser.Run());
  while (!parser.fault().ok()) {
    RETURN_IF_ERROR(parser.Recover());
    RETURN_IF_ERROR(parser.Run());
  }
  return absl::OkStatus();
}

absl::Status ParseStatementLine(std::string_view line, size_t number, const ReadOptions& options,
                                StatementSink& sink, absl::Status& fault) {
  Input input(line);
  SerdParser parser(input, options, sink, number);
  RETURN_IF_ERROR(parser.Run());
  fault = parser.fault();
  return absl::OkStatus();
}

}  // namespace owlpost::rdf
