#include "common/rdf/formats/rdfxml_parser.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/rdf/formats/rdfxml_channel.h"
#include "common/rdf/formats/rdfxml_worker.h"
#include "common/rdf/formats/validate.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

using Message = RdfXmlChannel::Message;

// Raptor needs a base. An IRI that comes back under this one was relative.
constexpr std::string_view kNoBase = "x-relative://none/";

// A worker is this same program, started afresh: a plain fork would be unsafe among threads, slow
// for a large process, and would hold a copy of its secrets. This hook turns any program that can
// read RDF/XML into a worker, before its own static objects and main().
[[gnu::constructor(101)]] void BecomeWorkerIfAsked() {
  if (std::getenv("OWLPOST_RDFXML_WORKER") != nullptr) RunRdfXmlWorker();
}

// A child process, which ends with this object.
class WorkerProcess {
 public:
  static absl::StatusOr<std::unique_ptr<WorkerProcess>> Start();

  WorkerProcess(int socket, pid_t pid) : channel_(socket), pid_(pid) {}
  ~WorkerProcess() { End(); }

  RdfXmlChannel& channel() { return channel_; }

  // Returns the signal that ended it, or 0.
  int End() {
    if (pid_ == 0) return 0;
    int status = 0;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  RdfXmlChannel channel_;
  pid_t pid_;
};

// Returns an error number. The worker gets no environment but the path to its libraries.
int SpawnWorker(int socket, pid_t& pid) {
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  std::string library_path = Cat("LD_LIBRARY_PATH=", libraries == nullptr ? "" : libraries);
  char name[] = "owlpost-rdfxml";
  char request[] = "OWLPOST_RDFXML_WORKER=1";
  char* const arguments[] = {name, nullptr};
  char* const environment[] = {request, libraries == nullptr ? nullptr : library_path.data(),
                               nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int error = posix_spawn(&pid, "/proc/self/exe", &actions, nullptr, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

absl::StatusOr<std::unique_ptr<WorkerProcess>> WorkerProcess::Start() {
  const auto cannot_start = [](int error) {
    return absl::UnavailableError(
        Cat("cannot start the RDF/XML parser: ", std::generic_category().message(error)));
  };
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return cannot_start(errno);
  // The worker limits its own CPU time. This catches one that stops without using any.
  const timeval patience = {.tv_sec = 120};
  setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  pid_t pid = 0;
  const int error = SpawnWorker(sockets[1], pid);
  close(sockets[1]);
  auto worker = std::make_unique<WorkerProcess>(sockets[0], error == 0 ? pid : 0);
  if (error != 0) return cannot_start(error);
  return worker;
}

// Keeps a few workers between documents, as starting one takes far longer than a small document.
class WorkerPool {
 public:
  // Returns a worker that has been sent the request.
  absl::StatusOr<std::unique_ptr<WorkerProcess>> Send(std::string_view base,
                                                      std::string_view document) {
    const auto send = [&](RdfXmlChannel& channel) {
      return channel.Send({.kind = RdfXmlChannel::Kind::kRequest, .text = base}) &&
             channel.Send({.kind = RdfXmlChannel::Kind::kRequest, .text = document}) &&
             channel.Flush();
    };
    while (std::unique_ptr<WorkerProcess> worker = TakeIdle()) {
      if (send(worker->channel())) return worker;
    }
    ASSIGN_OR_RETURN(std::unique_ptr<WorkerProcess> worker, WorkerProcess::Start());
    send(worker->channel());  // If it has died, the answer will say so.
    return worker;
  }

  void Keep(std::unique_ptr<WorkerProcess> worker) {
    const std::lock_guard lock(mutex_);
    if (idle_.size() < 4) idle_.push_back(std::move(worker));
  }

 private:
  std::unique_ptr<WorkerProcess> TakeIdle() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<WorkerProcess> worker = std::move(idle_.back());
    idle_.pop_back();
    return worker;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

absl::Status XmlError(const Message& at, std::string_view cause) {
  if (at.line == 0) return InvalidArgument(cause);
  return InvalidArgument("line ", at.line, ", column ", at.column, ": ", cause);
}

absl::Status CheckWorkerTerm(Term term, size_t position) {
  RETURN_IF_ERROR(ValidateTerm(term));
  if ((position == 0 && term.is_literal()) || (position == 1 && !term.is_iri())) {
    return InvalidArgument(Excerpt(ToNTriples(term)), " cannot be a subject or a predicate");
  }
  const std::string_view iri = term.is_iri() ? term.text() : term.datatype();
  if (!iri.starts_with(kNoBase.substr(0, kNoBase.find('/')))) return absl::OkStatus();
  return CheckIri(iri.substr(iri.starts_with(kNoBase) ? kNoBase.size() : iri.find('/')));
}

absl::Status ReadAnswer(WorkerProcess& worker, size_t document_bytes, StatementSink& sink) {
  ExpansionBudget budget;
  budget.AddInput(document_bytes);
  RecentTerm terms[2];  // The subject and the predicate.
  Message message;
  for (size_t count = 0; worker.channel().Receive(message); ++count) {
    if (message.kind == RdfXmlChannel::Kind::kEnd) return absl::OkStatus();
    if (message.kind != RdfXmlChannel::Kind::kTerm) {
      return XmlError(message, Excerpt(FromAbsl(absl::StripAsciiWhitespace(ToAbsl(message.text)))));
    }
    if (!budget.Spend(message.text.size())) return XmlError(message, ExpansionBudget::kExceeded);
    const Term term = Term::FromBytes(message.text);
    const absl::Status checked = CheckWorkerTerm(term, count % 3);
    if (!checked.ok()) return XmlError(message, FromAbsl(checked.message()));
    if (count % 3 < 2) {
      terms[count % 3].Assign(term);
    } else {
      RETURN_IF_ERROR(sink.Add(terms[0], terms[1], term));
    }
  }
  return XmlError(message,
                  worker.End() == SIGPROF
                      ? "the RDF/XML takes too long to parse; look for huge entities"
                      : "the RDF/XML parser crashed or ran out of memory after this point");
}

}  // namespace

absl::Status ParseRdfXml(Input& input, const ReadOptions& options, StatementSink& sink) {
  static auto* const pool = new WorkerPool();
  ASSIGN_OR_RETURN(const std::string_view document, input.Rest());
  if (document.empty()) return ErrorAt(document, 0, "the document is empty");
  ASSIGN_OR_RETURN(std::unique_ptr<WorkerProcess> worker,
                   pool->Send(options.base.empty() ? kNoBase : options.base, document));
  RETURN_IF_ERROR(sink.SetGraph(Term()));
  RETURN_IF_ERROR(ReadAnswer(*worker, document.size(), sink));
  // A worker that has read a large document holds on to much memory.
  if (document.size() < size_t{1} << 20) pool->Keep(std::move(worker));
  return absl::OkStatus();
}

}  // namespace owlpost::rdf
