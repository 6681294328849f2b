#include "common/storage/backup.h"

#include <gmock/gmock.h>

#include <sstream>

#include "common/storage/memory_store.h"
#include "common/storage/rocksdb_store.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace owlpost::storage {
namespace {

void PutInto(Store& store, std::string_view partition, const std::string& key, std::string value) {
  WriteBatch batch;
  batch.Put(key, std::move(value));
  ASSERT_OK(store.Open(partition, 2).value()->Write(batch));
}

std::string BackupOf(const Store& store) {
  std::string file;
  EXPECT_OK(WriteBackup(store, [&](std::string_view piece) {
    file += piece;
    return absl::OkStatus();
  }));
  return file;
}

absl::Status RestoreFrom(const std::string& file, Store& store) {
  std::istringstream input(file);
  return RestoreBackup(input, store);
}

// A backup of several frames.
std::string LargeBackup() {
  MemoryStore store;
  for (const char* name : {"a", "b", "c"})
    PutInto(store, name, "key", std::string(1'200'000, *name));
  return BackupOf(store);
}

TEST(BackupTest, CopiesOneMomentBetweenKindsOfStoreWithTheirFormats) {
  const test::TempDir folder;
  const auto embedded = OpenRocksDbStore(folder.path()).value();
  ASSERT_OK(RestoreFrom(LargeBackup(), *embedded));
  PutInto(*embedded, "z", std::string("\0\xff", 2), "before");
  std::string file;
  ASSERT_OK(WriteBackup(*embedded, [&](std::string_view piece) {
    if (file.size() > 100) PutInto(*embedded, "z", std::string("\0\xff", 2), "after");
    file += piece;
    return absl::OkStatus();
  }));

  MemoryStore copy;
  EXPECT_EQ(copy.RestoreMark().value(), 0);
  ASSERT_OK(RestoreFrom(file, copy));
  EXPECT_EQ(copy.Open("z", 2).value()->Get(std::string("\0\xff", 2)).value(), "before");
  EXPECT_TRUE(copy.Open("b", 2).value()->Get("key").value() == std::string(1'200'000, 'b'));
  EXPECT_THAT(copy.Open("b", 1).status().ToString(), testing::HasSubstr("is in format 2"));
  EXPECT_NE(copy.RestoreMark().value(), 0);
  EXPECT_NE(copy.RestoreMark().value(), embedded->RestoreMark().value());
  EXPECT_THAT(RestoreFrom(file, copy).ToString(), testing::HasSubstr("already has data"));
}

TEST(BackupTest, RestoresNothingOfAFileThatIsCutOffOrDamagedAnywhere) {
  MemoryStore source;
  PutInto(source, "a", "key", "value");
  const std::string small = BackupOf(source), large = LargeBackup();
  std::vector<std::string> files = {small + "x", small + small, large.substr(0, large.size() - 1)};
  for (size_t at = 0; at < small.size(); ++at) {
    files.push_back(small.substr(0, at));
    files.emplace_back(small)[at] ^= 1;
  }
  const std::string empty = BackupOf(MemoryStore());
  for (size_t n = 0; n < files.size(); ++n) {
    MemoryStore store;
    ASSERT_TRUE(absl::IsDataLoss(RestoreFrom(files[n], store))) << n;
    ASSERT_EQ(BackupOf(store), empty) << n;
    ASSERT_OK(store.Open("a", 1));
  }
  MemoryStore store;
  EXPECT_THAT(RestoreFrom("owlpost backup 2\n", store).ToString(),
              testing::HasSubstr("the backup is in format 2"));
}

TEST(BackupTest, ARestoreIsWholeOrNothingWhicheverWriteFails) {
  const std::string file = LargeBackup(), empty = BackupOf(MemoryStore());
  int refusals = 0;
  for (const auto failure : {MemoryStore::Failure::kLost, MemoryStore::Failure::kLanded}) {
    for (int nth = 1;; ++nth) {
      MemoryStore store;
      store.FailWrite(nth, failure);
      if (RestoreFrom(file, store).ok()) break;
      const std::string held = BackupOf(store);
      if (const absl::Status opened = store.Open("a", 2).status(); !opened.ok()) {
        ++refusals;
        EXPECT_THAT(opened.ToString(), testing::HasSubstr("was interrupted"));
        ASSERT_OK(RestoreFrom(file, store));
        EXPECT_TRUE(BackupOf(store) == file) << nth;
      } else {
        EXPECT_TRUE(held == file || held == empty) << nth;
      }
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace owlpost::storage
