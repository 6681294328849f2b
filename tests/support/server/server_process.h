#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace owlpost::test {

// `owlpost serve` as a child process, which is killed with the object or with the thread that made
// it.
class ServerProcess {
 public:
  // Runs it with `--data DATA --listen LISTEN FLAGS...`, and waits until it listens or has ended.
  explicit ServerProcess(const std::string& data, const std::string& listen = "127.0.0.1:0",
                         const std::vector<std::string>& flags = {});
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  // Empty if it did not start.
  const std::string& address() const { return address_; }
  pid_t pid() const { return pid_; }

  // Sends the signal and waits. Returns the exit status, or 128 plus the signal that ended it.
  int Stop(int signal);
  void Kill();

  // Its standard error: up to when it listened, or all of it once it has been stopped.
  const std::string& messages() const { return messages_; }

 private:
  bool ReadMessages();

  pid_t pid_ = 0;  // 0 once it has been waited for.
  int pipe_ = -1;
  int exit_status_ = 0;
  std::string messages_;
  std::string address_;
};

}  // namespace owlpost::test
