#pragma once

#include <string>
#include <string_view>

namespace owlpost::test {

// A path in the checkout, in the build folder, or in the folder `shared` beside the checkout.
std::string SourcePath(std::string_view relative);
std::string BuildPath(std::string_view relative);
std::string SharedPath(std::string_view relative);

bool HasShared();

// Aborts if the file cannot be read or written.
std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, std::string_view content);

// A new folder that is removed with the object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }

  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

}  // namespace owlpost::test

#define SKIP_WITHOUT_SHARED() \
  if (!::owlpost::test::HasShared()) GTEST_SKIP() << "needs the public test files in ../shared"
