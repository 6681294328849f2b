#include "common/rdf/formats/rdfxml_worker.h"

#include <libxml/parser.h>
#include <raptor2.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/strings.h"
#include "common/rdf/formats/rdfxml_channel.h"
#include "common/rdf/formats/rdfxml_survey.h"
#include "common/rdf/term.h"

namespace owlpost::rdf {
namespace {

std::string_view ViewOf(const unsigned char* text, size_t size) {
  return {reinterpret_cast<const char*>(text), size};
}

std::string_view ViewOf(raptor_uri* uri) {
  size_t size = 0;
  const unsigned char* text = raptor_uri_as_counted_string(uri, &size);
  return ViewOf(text, size);
}

void LimitResources() {
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // They reserve terabytes.
  const rlimit memory = {rlim_t{2} << 30, rlim_t{2} << 30};
  setrlimit(RLIMIT_AS, &memory);
#endif
  closefrom(STDERR_FILENO + 1);
  std::signal(SIGPROF, SIG_DFL);
}

// The signal at the end of this time ends the process.
void LimitTime(size_t document_bytes) {
  const itimerval limit = {.it_value = {.tv_sec = static_cast<time_t>(5 + (document_bytes >> 20))}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

class RaptorWorker {
 public:
  [[noreturn]] void Run();

 private:
  using Kind = RdfXmlChannel::Kind;

  void Parse(const std::string& base, std::string_view document);
  std::string_view TakeTag(std::string_view& document);
  void OnStatement(const raptor_statement& statement);
  void OnLog(const raptor_log_message& message);
  Term ToTerm(const raptor_term& term);
  void Send(Kind kind, std::string_view text);
  [[noreturn]] void Fail(std::string_view cause);

  RdfXmlChannel channel_{STDIN_FILENO};
  raptor_world* world_ = raptor_new_world();
  raptor_parser* parser_ = nullptr;
  std::optional<RdfXmlSurvey> survey_;
  OwnedTerm term_;
  uint32_t column_ = 0;  // Of the '>' of the tag in hand, which is where Raptor takes its line.
  uint32_t next_column_ = 0;
};

// libxml2's loader takes no argument of ours.
bool met_external_entity = false;

void RaptorWorker::Run() {
  raptor_world_set_log_handler(world_, this, [](void* self, raptor_log_message* message) {
    static_cast<RaptorWorker*>(self)->OnLog(*message);
  });
  raptor_world_set_flag(world_, RAPTOR_WORLD_FLAG_WWW_SKIP_INIT_FINISH, 1);
  raptor_world_open(world_);
  // Raptor's own options do not cover external parameter entities.
  xmlSetExternalEntityLoader([](const char*, const char*, xmlParserCtxtPtr) -> xmlParserInputPtr {
    met_external_entity = true;
    return nullptr;
  });
  RdfXmlChannel::Message request;
  while (channel_.Receive(request)) {
    const std::string base(request.text);
    if (!channel_.Receive(request)) break;
    LimitTime(request.text.size());
    Parse(base, request.text);
    Send(Kind::kEnd, "");
    channel_.Flush();
  }
  _exit(0);
}

void RaptorWorker::Parse(const std::string& base, std::string_view document) {
  const auto& fault = survey_.emplace(document).fault;
  if (fault) Fail(fault->cause);
  // A label of ours starts with a digit, which no rdf:nodeID does.
  raptor_world_set_generate_bnodeid_parameters(world_, const_cast<char*>("0"), 1);
  parser_ = raptor_new_parser(world_, "rdfxml");
  raptor_uri* uri = raptor_new_uri(world_, reinterpret_cast<const unsigned char*>(base.c_str()));
  if (parser_ == nullptr || uri == nullptr) Fail("Raptor cannot start");
  raptor_parser_set_option(parser_, RAPTOR_OPTION_ALLOW_BAGID, nullptr, 0);
  raptor_parser_set_option(parser_, RAPTOR_OPTION_NO_NET, nullptr, 1);
  raptor_parser_set_option(parser_, RAPTOR_OPTION_NO_FILE, nullptr, 1);
  raptor_parser_set_option(parser_, RAPTOR_OPTION_LOAD_EXTERNAL_ENTITIES, nullptr, 0);
  raptor_parser_set_statement_handler(parser_, this, [](void* self, raptor_statement* statement) {
    static_cast<RaptorWorker*>(self)->OnStatement(*statement);
  });
  bool failed = raptor_parser_parse_start(parser_, uri) != 0;
  column_ = next_column_ = 1;
  while (!failed && !document.empty()) {
    const std::string_view chunk = TakeTag(document);
    failed =
        raptor_parser_parse_chunk(parser_, reinterpret_cast<const unsigned char*>(chunk.data()),
                                  chunk.size(), 0) != 0;
  }
  if (failed || raptor_parser_parse_chunk(parser_, nullptr, 0, 1) != 0 || met_external_entity) {
    Fail("it is not RDF/XML");
  }
  raptor_free_parser(std::exchange(parser_, nullptr));
  raptor_free_uri(uri);
}

// Raptor knows its line but not its column, so it gets one tag at a time, with the text after it.
std::string_view RaptorWorker::TakeTag(std::string_view& document) {
  constexpr size_t kFewestBytes = 4;  // libxml2 tells the encoding from the first chunk.
  std::string_view chunk = document.substr(0, size_t{64} << 10);
  chunk = chunk.substr(0, chunk.find('<', kFewestBytes));
  document.remove_prefix(chunk.size());
  const auto pass = [this](std::string_view text) {
    if (const size_t newline = text.rfind('\n'); newline != text.npos) {
      next_column_ = 1;
      text.remove_prefix(newline + 1);
    }
    next_column_ += std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
  };
  const size_t tag_end = std::min(chunk.find('>'), chunk.size());
  pass(chunk.substr(0, tag_end));
  column_ = next_column_;
  pass(chunk.substr(tag_end));
  return chunk;
}

void RaptorWorker::OnStatement(const raptor_statement& statement) {
  Send(Kind::kTerm, ToTerm(*statement.subject).bytes());
  Send(Kind::kTerm, ToTerm(*statement.predicate).bytes());
  const Term object = ToTerm(*statement.object);
  std::optional<OwnedTerm> attribute;
  if (object.tag() == TermTag::kString) {
    attribute = survey_->TakeAttribute(raptor_parser_get_locator(parser_)->line,
                                       ViewOf(statement.predicate->value.uri), object.text());
  }
  Send(Kind::kTerm, attribute ? attribute->term().bytes() : object.bytes());
}

// Raptor often logs an error and carries on, and only warns of some RDF that it leaves out.
void RaptorWorker::OnLog(const raptor_log_message& message) {
  const std::string_view text = message.text;
  const bool leaves_out = text.ends_with("skipping.") || text.ends_with("is forbidden.");
  if (message.level >= RAPTOR_LOG_LEVEL_ERROR || leaves_out) Fail(text);
}

Term RaptorWorker::ToTerm(const raptor_term& term) {
  if (term.type == RAPTOR_TERM_TYPE_URI) return term_.Set(TermTag::kIri, ViewOf(term.value.uri));
  if (term.type == RAPTOR_TERM_TYPE_BLANK) {
    // An rdf:nodeID may end in a dot, and a label may not.
    const std::string_view label = ViewOf(term.value.blank.string, term.value.blank.string_len);
    return term_.Set(TermTag::kBlank, label.ends_with('.') ? Cat("1", label, "_") : label);
  }
  const raptor_term_literal_value& literal = term.value.literal;
  const std::string_view text = ViewOf(literal.string, literal.string_len);
  if (literal.datatype != nullptr) return term_.SetTyped(text, ViewOf(literal.datatype));
  if (literal.language == nullptr || literal.language_len == 0) {
    return term_.Set(TermTag::kString, text);
  }
  return term_.SetLangString(text, ViewOf(literal.language, literal.language_len));
}

void RaptorWorker::Send(Kind kind, std::string_view text) {
  const raptor_locator* place = parser_ == nullptr ? nullptr : raptor_parser_get_locator(parser_);
  const auto line = static_cast<uint32_t>(place == nullptr ? 0 : std::max(place->line, 0));
  if (!channel_.Send({kind, line, column_, text})) _exit(0);
}

void RaptorWorker::Fail(std::string_view cause) {
  if (met_external_entity) cause = "external XML entities are never read";
  if (survey_ && survey_->fault) {
    channel_.Send({Kind::kError, survey_->fault->line, survey_->fault->column, cause});
  } else {
    Send(Kind::kError, cause);
  }
  channel_.Flush();
  _exit(0);
}

}  // namespace

void RunRdfXmlWorker() {
  LimitResources();
  RaptorWorker().Run();
}

}  // namespace owlpost::rdf
