#include "tests/support/paths.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "common/base/status.h"

namespace owlpost::test {

std::string SourcePath(std::string_view relative) { return Cat(OWLPOST_SOURCE_DIR "/", relative); }
std::string BuildPath(std::string_view relative) { return Cat(OWLPOST_BINARY_DIR "/", relative); }
std::string SharedPath(std::string_view relative) {
  return SourcePath(Cat("../shared/", relative));
}

bool HasShared() { return std::filesystem::exists(SharedPath("suites")); }

std::string ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  CHECK_INVARIANT(file.is_open());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void WriteFile(const std::string& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  CHECK_INVARIANT((file << content).flush().good());
}

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "owlpost-test-XXXXXX") {
  CHECK_INVARIANT(mkdtemp(path_.data()) != nullptr);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::Write(std::string_view name, std::string_view content) const {
  std::string file = Cat(path_, "/", name);
  WriteFile(file, content);
  return file;
}

}  // namespace owlpost::test
