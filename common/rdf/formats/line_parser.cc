#include "common/rdf/formats/line_parser.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/rdf/formats/serd_parser.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

void SkipSpaces(std::string_view& line) {
  while (!line.empty() && (line[0] == ' ' || line[0] == '\t' || line[0] == '\r')) {
    line.remove_prefix(1);
  }
}

std::string_view Take(std::string_view& line, size_t length) {
  const std::string_view taken(line.begin(), line.begin() + length);
  line.remove_prefix(length);
  SkipSpaces(line);
  return taken;
}

// These take a token, and the spaces after it, off `line`. They return nothing if there is none.
std::string_view TakeIri(std::string_view& line) {
  const size_t end = line.starts_with('<') ? line.find('>') : kAbsent;
  return end == kAbsent ? std::string_view() : Take(line, end + 1).substr(1, end - 1);
}

std::string_view TakeWord(std::string_view& line, size_t marker_length) {
  const auto end = std::find_if(line.begin(), line.end(), [](char c) { return c == ' '; });
  return Take(line, end - line.begin()).substr(marker_length);
}

bool TakeResource(std::string_view& line, OwnedTerm& term) {
  if (line.starts_with("_:"))
    return IsBlankLabel(term.Set(TermTag::kBlank, TakeWord(line, 2)).text());
  const std::string_view iri = TakeIri(line);
  term.Set(TermTag::kIri, iri);
  return IsValidIri(iri);
}

// Takes the IRI of `known` off `line`, if that is what starts it.
bool TakeKnownIri(std::string_view& line, Term known) {
  if (known.empty() || !known.is_iri()) return false;
  const std::string_view iri = known.bytes().substr(1);
  const bool same = line.size() >= iri.size() + 2 && line[0] == '<' &&
                    line[iri.size() + 1] == '>' &&
                    std::memcmp(line.data() + 1, iri.data(), iri.size()) == 0;
  if (same) Take(line, iri.size() + 2);
  return same;
}

// Guesses the graph of a line that is no statement, by the IRI at its end.
std::string_view GuessGraph(std::string_view line) {
  std::vector<absl::string_view> words =
      absl::StrSplit(ToAbsl(line), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
  if (!words.empty() && words.back() == ".") words.pop_back();
  size_t terms = 0;
  bool in_iri = false;  // One with spaces in it.
  for (const absl::string_view word : words) {
    if (!in_iri || word[0] == '<') ++terms;
    in_iri = (in_iri || word[0] == '<') && word.find('>') == absl::string_view::npos;
  }
  std::string_view last = terms >= 4 ? FromAbsl(words.back()) : "";
  const std::string_view iri = TakeIri(last);
  return IsValidIri(iri) && (last.empty() || last == ".") ? iri : "";
}

class LineParser {
 public:
  LineParser(const ReadOptions& options, StatementSink& sink) : options_(options), sink_(sink) {}

  absl::Status Parse(Input& input);

 private:
  // A predicate that was seen, with what came with it then, which is likely to come again.
  struct Predicate {
    RecentTerm recent;
    OwnedTerm datatype;
    TermTag tag = TermTag::kTyped;  // Of that datatype.
    Predicate* next = nullptr;
  };

  absl::Status ParseLine(std::string_view line);
  absl::Status ParseWithSerd(std::string_view line);
  bool TakeSubject(std::string_view& line);
  bool TakePredicate(std::string_view& line);
  bool TakeLiteral(std::string_view& line);
  bool TakeGraphAndDot(std::string_view line);

  const ReadOptions& options_;
  StatementSink& sink_;
  size_t line_number_ = 0;

  RecentTerm subject_;
  std::array<Predicate, 64> predicates_;
  Predicate* predicate_ = predicates_.data();
  OwnedTerm object_;
  OwnedTerm graph_;
  std::string line_end_;  // What followed the object, if the sink knows the graph that it names.
  bool graph_changed_ = false;
};

absl::Status LineParser::Parse(Input& input) {
  const auto pause = [this] {
    line_end_.clear();
    return sink_.Pause(false);
  };
  while (true) {
    ASSIGN_OR_RETURN(const std::string_view line, input.NextFilledLine(pause));
    if (line.empty()) return absl::OkStatus();
    line_number_ = input.line_number();
    RETURN_IF_ERROR(ParseLine(line));
  }
}

absl::Status LineParser::ParseLine(std::string_view line) {
  std::string_view rest = line;
  SkipSpaces(rest);
  const bool plain = TakeSubject(rest) && TakePredicate(rest) &&
                     (rest.starts_with('"') ? TakeLiteral(rest) : TakeResource(rest, object_)) &&
                     TakeGraphAndDot(rest);
  if (!plain) return ParseWithSerd(line);
  if (graph_changed_) RETURN_IF_ERROR(sink_.SetGraph(graph_));
  return sink_.Add(subject_, predicate_->recent, object_);
}

absl::Status LineParser::ParseWithSerd(std::string_view line) {
  line_end_.clear();
  absl::Status fault;
  RETURN_IF_ERROR(ParseStatementLine(line, line_number_, options_, sink_, fault));
  if (fault.ok()) return fault;
  const std::string_view graph = GuessGraph(line);
  if (!graph.empty()) {
    RETURN_IF_ERROR(sink_.SetGraph(graph_.Set(TermTag::kIri, graph)));
    return sink_.Reject(fault, Blame::kThisGraph);
  }
  SkipSpaces(line);
  const bool is_statement = line.starts_with('<') || line.starts_with("_:");
  return sink_.Reject(fault, is_statement ? Blame::kLikelyThisGraph : Blame::kNoKnownGraph);
}

bool LineParser::TakeSubject(std::string_view& line) {
  if (TakeKnownIri(line, subject_.term()) || TakeResource(line, subject_.Replace())) return true;
  subject_.Replace() = OwnedTerm();
  return false;
}

bool LineParser::TakePredicate(std::string_view& line) {
  Predicate*& next = predicate_->next;
  if (next == nullptr || !TakeKnownIri(line, next->recent.term())) {
    const std::string_view iri = TakeIri(line);
    size_t hash = iri.size();
    for (const char c : iri.substr(iri.size() - std::min<size_t>(iri.size(), 4)))
      hash = hash * 33 + c;
    next = &predicates_[hash % predicates_.size()];
    if (next->recent.term().empty() || next->recent.term().text() != iri) {
      if (!IsValidIri(iri)) return false;
      next->recent.Replace().Set(TermTag::kIri, iri);
    }
  }
  predicate_ = next;
  return true;
}

bool LineParser::TakeLiteral(std::string_view& line) {
  const size_t end = line.find('"', 1);
  if (end == kAbsent) return false;
  const std::string_view text = line.substr(1, end - 1);
  const auto is_special = [](char c) { return c == '\\' || c == '\r'; };
  if (std::ranges::any_of(text, is_special) || !IsUtf8(text)) return false;
  line.remove_prefix(end + 1);

  if (line.starts_with('@')) {
    const std::string_view tag = TakeWord(line, 1);
    object_.SetLangString(text, tag);
    return IsLanguageTag(tag);
  }
  if (!line.starts_with("^^")) {
    SkipSpaces(line);
    object_.Set(TermTag::kString, text);
    return true;
  }
  line.remove_prefix(2);
  if (!TakeKnownIri(line, predicate_->datatype)) {
    const std::string_view iri = TakeIri(line);
    if (!IsValidIri(iri)) return false;
    predicate_->datatype.Set(TermTag::kIri, iri);
    predicate_->tag = TermTag::kTyped;
  }
  if (predicate_->tag == TermTag::kTyped) {
    predicate_->tag = object_.SetTyped(text, predicate_->datatype.term().text()).tag();
  } else {
    object_.Set(predicate_->tag, text);
  }
  return true;
}

bool LineParser::TakeGraphAndDot(std::string_view line) {
  graph_changed_ = line != line_end_ || line.empty();
  if (!graph_changed_) return true;
  line_end_ = line;
  if (line.starts_with('.')) {
    graph_ = OwnedTerm();
  } else if (options_.format != Format::kNQuads || !TakeResource(line, graph_) ||
             !line.starts_with('.')) {
    return false;
  }
  Take(line, 1);
  return line.empty();
}

}  // namespace

absl::Status ParseLines(Input& input, const ReadOptions& options, StatementSink& sink) {
  return LineParser(options, sink).Parse(input);
}

}  // namespace owlpost::rdf
