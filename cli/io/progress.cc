#include "cli/io/progress.h"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "common/rdf/lexical/text.h"

namespace owlpost::cli {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

Progress::Progress(std::string name, size_t total_bytes)
    : name_(std::move(name)), total_bytes_(total_bytes) {
  if (total_bytes > 0 && isatty(STDERR_FILENO) != 0) due_ = steady_clock::now() + milliseconds(500);
}

void Progress::Show(size_t done_bytes) {
  // The line must not wrap, or the carriage return would not lead back to its start.
  const std::string name = rdf::Excerpt(name_.substr(name_.rfind('/') + 1));
  std::fprintf(stderr, "\r\033[K\033[?7lreading %s: %zu%% of %.0f MB\033[?7h\r", name.c_str(),
               done_bytes * 100 / total_bytes_, static_cast<double>(total_bytes_) / 1e6);
  shown_ = true;
  due_ = steady_clock::now() + milliseconds(100);
}

void Progress::Hide() {
  if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace owlpost::cli
