#include "services/reasoner/konclude/konclude.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"

namespace owlpost::konclude {
namespace {

absl::Status SystemError(std::string_view action) {
  return absl::InternalError(Cat("cannot ", action, ": ", std::generic_category().message(errno)));
}

uint64_t ResidentMegabytes(pid_t process) {
  uint64_t mapped = 0, resident = 0;
  std::ifstream(Cat("/proc/", process, "/statm")) >> mapped >> resident;
  return resident * getpagesize() >> 20;
}

// Konclude hangs when it is refused memory. So its use is watched, and it is ended from outside.
absl::StatusOr<int> Await(pid_t child, const Limits& limits) {
  int status = 0;
  for (pid_t ended = 0; ended != child; usleep(2000)) {
    ended = waitpid(child, &status, WNOHANG);
    if (ended < 0 && errno != EINTR) return SystemError("wait for Konclude");
    if (ended != 0 || ResidentMegabytes(child) <= limits.megabytes) continue;
    kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return absl::ResourceExhaustedError(Cat("Konclude needs more than ", limits.megabytes, " MB"));
  }
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return absl::DeadlineExceededError(
        Cat("Konclude did not finish within ", limits.seconds, " s"));
  }
  return status;
}

// Returns the wait status. The child sets its own alarm, so it ends even if this process does not
// wait for it.
absl::StatusOr<int> RunInFolder(std::vector<std::string> words, const std::string& folder,
                                const Limits& limits) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const rlimit no_core = {0, 0};
  const pid_t child = fork();
  if (child < 0) return SystemError("start Konclude");
  if (child == 0) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    signal(SIGALRM, SIG_DFL);
    alarm(std::clamp<uint64_t>(limits.seconds, 1, INT_MAX));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &no_core);
    if (chdir(folder.c_str()) == 0 && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
        dup2(creat("log", 0600), STDOUT_FILENO) >= 0 && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0) {
      execv(arguments[0], arguments.data());
    }
    _exit(127);
  }
  return Await(child, limits);
}

// Konclude writes OWL/XML with one tag on each line, and axioms indented by four spaces.
std::vector<Axiom> ReadAxioms(std::istream& xml) {
  std::vector<Axiom> axioms;
  for (std::string line; std::getline(xml, line);) {
    const size_t iri = line.find(" IRI=\"");
    if (line.starts_with("    <") && !line.starts_with("    </")) {
      axioms.push_back({line.substr(5, line.find_first_of(" >", 5) - 5)});
    } else if (iri != std::string::npos && !axioms.empty()) {
      axioms.back().iris.push_back(line.substr(iri + 6, line.find('"', iri + 6) - iri - 6));
    }
  }
  return axioms;
}

}  // namespace

absl::StatusOr<std::string> FindProgram() {
  const char* path = std::getenv("PATH");
  for (const absl::string_view folder : absl::StrSplit(path == nullptr ? "" : path, ':')) {
    std::string program = Cat(folder, "/Konclude");
    if (folder.substr(0, 1) == "/" && access(program.c_str(), X_OK) == 0) return program;
  }
  return absl::FailedPreconditionError(
      "classifying needs the program Konclude, which is not on the PATH; on Debian or Ubuntu, "
      "install it with `sudo apt-get install konclude`");
}

absl::StatusOr<Answer> Run(const std::string& task, const std::string& file_name,
                           std::string_view ontology, const Limits& limits) {
  ASSIGN_OR_RETURN(const std::string program, FindProgram());
  std::error_code ignored;
  std::string folder = std::filesystem::temp_directory_path(ignored) / "owlpost-konclude-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return SystemError("make a folder for Konclude");
  const absl::Cleanup remove_folder = [&] { std::filesystem::remove_all(folder, ignored); };
  if (!(std::ofstream(Cat(folder, "/", file_name)) << ontology << std::flush)) {
    return SystemError("write Konclude's input");
  }

  // With one worker, Konclude 0.7 waits for itself for ever.
  ASSIGN_OR_RETURN(
      const int status,
      RunInFolder({program, task, "-w", "2", "-i", file_name, "-o", "out.xml"}, folder, limits));
  std::ifstream log(folder + "/log"), xml(folder + "/out.xml");
  std::string error;
  for (std::string line; std::getline(log, line);) {
    if (line.find("is inconsistent") != std::string::npos) return Answer{.consistent = false};
    if (error.empty() && line.starts_with("{error}")) error = line.substr(line.find(">> ") + 3);
  }
  Answer answer = {.axioms = ReadAxioms(xml)};
  if (status == 0 && error.empty() && !answer.axioms.empty()) return answer;
  return absl::InternalError(Cat("Konclude failed: ", error.empty()
                                                          ? "it ended with no answer"
                                                          : absl::StripAsciiWhitespace(error)));
}

}  // namespace owlpost::konclude
