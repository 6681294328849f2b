#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace owlpost::cli {

// One line on standard error that says how far a long read has come. It shows only on a terminal,
// and only once the read has taken half a second.
class Progress {
 public:
  Progress(std::string name, size_t total_bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Hide(); }

  // Whether it is time to call Show().
  bool IsDue() const { return std::chrono::steady_clock::now() >= due_; }

  void Show(size_t done_bytes);
  void Hide();

 private:
  const std::string name_;
  const size_t total_bytes_;
  std::chrono::steady_clock::time_point due_ = std::chrono::steady_clock::time_point::max();
  bool shown_ = false;
};

}  // namespace owlpost::cli
