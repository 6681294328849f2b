#include "tests/support/server/server_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string_view>

#include "common/base/status.h"
#include "tests/support/paths.h"

namespace owlpost::test {

ServerProcess::ServerProcess(const std::string& data, const std::string& listen,
                             const std::vector<std::string>& flags) {
  std::vector<std::string> words = {BuildPath("owlpost"), "serve", "--data", data,
                                    "--listen",           listen};
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  int ends[2];
  CHECK_INVARIANT(pipe2(ends, O_CLOEXEC) == 0);
  pid_ = fork();
  CHECK_INVARIANT(pid_ >= 0);
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDERR_FILENO);
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  close(ends[1]);
  pipe_ = ends[0];

  constexpr std::string_view kBefore = "listening on ";
  while (address_.empty() && ReadMessages()) {
    const size_t found = messages_.find(kBefore);
    const size_t end = messages_.find(',', found);
    if (end == std::string::npos) continue;
    address_ = messages_.substr(found + kBefore.size(), end - found - kBefore.size());
  }
}

ServerProcess::~ServerProcess() {
  Kill();
  close(pipe_);
}

int ServerProcess::Stop(int signal) {
  if (pid_ == 0) return exit_status_;
  if (!address_.empty()) kill(pid_, signal);
  while (ReadMessages()) continue;
  int status = 0;
  CHECK_INVARIANT(waitpid(pid_, &status, 0) == pid_);
  pid_ = 0;
  exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return exit_status_;
}

void ServerProcess::Kill() { Stop(SIGKILL); }

bool ServerProcess::ReadMessages() {
  char buffer[4096];
  const ssize_t size = read(pipe_, buffer, sizeof buffer);
  if (size > 0) messages_.append(buffer, size);
  return size > 0;
}

}  // namespace owlpost::test
