#include "common/storage/storage.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <thread>

#include "absl/time/clock.h"
#include "common/storage/keys.h"
#include "common/storage/memory_store.h"
#include "common/storage/rocksdb_store.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace owlpost::storage {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> Entries(const Partition& partition, const KeyRange& range = {}) {
  std::vector<std::string> entries;
  EXPECT_OK(partition.Scan(range, [&](std::string_view key, std::string_view value) {
    entries.push_back(Cat(key, "=", value));
    return true;
  }));
  return entries;
}

absl::Status PutAll(Partition& partition, const std::vector<std::string>& keys) {
  WriteBatch batch;
  for (const std::string& key : keys) batch.Put(key, "v");
  return partition.Write(batch);
}

// What every implementation must do.
class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  StoreTest() { Restart(); }

  void Restart() {
    if (GetParam() == "rocksdb") {
      store_.reset();
      store_ = OpenRocksDbStore(folder_.path() + "/new/data").value();
    } else if (store_ == nullptr) {
      store_ = std::make_unique<MemoryStore>();
    }
  }

  std::unique_ptr<Partition> Open(std::string_view name) { return store_->Open(name, 1).value(); }

  test::TempDir folder_;
  std::unique_ptr<Store> store_;
};

TEST_P(StoreTest, AppliesABatchInOrderAndKeepsItThroughARestart) {
  WriteBatch batch;
  for (const char* key : {"a", "b", "c", "d"}) batch.Put(key, "old");
  batch.Delete("a");
  batch.Delete("absent");
  batch.DropRange({"b", "d"});
  batch.Put("c", "new\0!"s);
  batch.Put("e", "");
  batch.DropRange({"z", "a"});
  ASSERT_OK(Open("p")->Write(batch));
  Restart();
  const auto partition = Open("p");
  EXPECT_THAT(Entries(*partition), ElementsAre("c=new\0!"s, "d=old", "e="));
  EXPECT_EQ(partition->Get("e").value(), "");
  EXPECT_EQ(partition->Get("b").value(), std::nullopt);
}

TEST_P(StoreTest, ScansRangesInUnsignedByteOrder) {
  const auto partition = Open("p");
  ASSERT_OK(PutAll(*partition, {"\xff\xff", "b", "a\xff", "a\0"s, "a", "", "a\xff!"}));
  EXPECT_THAT(Entries(*partition, KeyRange::WithPrefix("a")),
              ElementsAre("a=v", "a\0=v"s, "a\xff=v", "a\xff!=v"));
  EXPECT_THAT(Entries(*partition, KeyRange::WithPrefix("a\xff")),
              ElementsAre("a\xff=v", "a\xff!=v"));
  EXPECT_THAT(Entries(*partition, KeyRange::WithPrefix("\xff")), ElementsAre("\xff\xff=v"));
  EXPECT_THAT(Entries(*partition, {"", "a"}), ElementsAre("=v"));
  EXPECT_THAT(Entries(*partition, {"b", "a"}), IsEmpty());
  int visits = 0;
  EXPECT_OK(partition->Scan({}, [&](auto, auto) { return ++visits < 2; }));
  EXPECT_EQ(visits, 2);
}

TEST_P(StoreTest, KeepsPartitionsApart) {
  const auto one = Open("p"), other = Open("p1");
  ASSERT_OK(PutAll(*one, {"1k"}));
  ASSERT_OK(PutAll(*other, {"k"}));
  EXPECT_THAT(Entries(*one), ElementsAre("1k=v"));
  WriteBatch everything;
  everything.DropRange({});
  ASSERT_OK(one->Write(everything));
  EXPECT_THAT(Entries(*one), IsEmpty());
  EXPECT_THAT(Entries(*other), ElementsAre("k=v"));
}

TEST_P(StoreTest, FencesAnEarlierOwner) {
  const auto earlier = Open("p"), later = Open("p");
  EXPECT_EQ(PutAll(*earlier, {"stale"}).code(), absl::StatusCode::kAborted);
  ASSERT_OK(PutAll(*later, {"fresh"}));
  EXPECT_THAT(Entries(*later), ElementsAre("fresh=v"));
}

TEST_P(StoreTest, RefusesANewerFormatByName) {
  ASSERT_OK(store_->Open("inboxes", 1));
  ASSERT_OK(store_->Open("inboxes", 3));
  Restart();
  const absl::Status status = store_->Open("inboxes", 2).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_THAT(status.ToString(), HasSubstr("'inboxes' is in format 3"));
  EXPECT_OK(store_->Open("inboxes", 3));
}

INSTANTIATE_TEST_SUITE_P(All, StoreTest, testing::Values("memory", "rocksdb"),
                         [](const auto& info) { return info.param; });

TEST(RocksDbStoreTest, SaysWhyAFolderCannotBeUsed) {
  const test::TempDir folder;
  const auto first = OpenRocksDbStore(folder.path());
  ASSERT_OK(first);
  EXPECT_THAT(OpenRocksDbStore(folder.path()).status().ToString(),
              HasSubstr("another owlpost server is using"));
  EXPECT_THAT(OpenRocksDbStore(folder.Write("file", "") + "/data").status().ToString(),
              HasSubstr("cannot make the data folder"));
}

TEST(RocksDbStoreTest, LeavesAUsersFilesAlone) {
  const test::TempDir folder;
  const std::string files[] = {folder.Write("LOG", "mine"), folder.Write("2031.log", "mine")};
  for (int start = 0; start < 2; ++start) ASSERT_OK(OpenRocksDbStore(folder.path()));
  for (const std::string& file : files) EXPECT_EQ(test::ReadFile(file), "mine");
}

TEST(RocksDbStoreTest, GivesBackTheDiskOfLastingValuesWithNoFurtherWrites) {
  constexpr size_t kValueBytes = 1 << 20;
  const test::TempDir folder;
  const auto table_bytes = [&] {
    size_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder.path() + "/rocksdb")) {
      std::error_code gone;
      const size_t size = file.path().extension() == ".sst" ? file.file_size(gone) : 0;
      if (!gone) bytes += size;
    }
    return bytes;
  };
  std::string incompressible(kValueBytes, 0);
  std::ranges::generate(incompressible, std::mt19937(1));
  WriteBatch puts, deletes;
  for (int n = 0; n < 33; ++n) {
    puts.Put(Cat(n), incompressible);
    deletes.Delete(Cat(n), kValueBytes);
  }
  ASSERT_OK(OpenRocksDbStore(folder.path()).value()->Open("p", 1).value()->Write(puts));
  const auto store =
      OpenRocksDbStore(folder.path()).value();  // Opening turns its log into a table.
  ASSERT_GT(table_bytes(), 32 * kValueBytes);

  ASSERT_OK(store->Open("p", 1).value()->Write(deletes));
  const absl::Time deadline = absl::Now() + absl::Minutes(1);
  while (table_bytes() > kValueBytes && absl::Now() < deadline) std::this_thread::yield();
  EXPECT_LT(table_bytes(), kValueBytes);
}

TEST(MemoryStoreTest, FailsTheNthWriteOnce) {
  for (const auto failure : {MemoryStore::Failure::kLost, MemoryStore::Failure::kLanded}) {
    MemoryStore store;
    const auto partition = store.Open("p", 1).value();
    store.FailWrite(2, failure);
    EXPECT_OK(PutAll(*partition, {"a"}));
    EXPECT_TRUE(store.failure_pending());
    EXPECT_EQ(PutAll(*partition, {"b"}).code(), absl::StatusCode::kUnavailable);
    EXPECT_OK(PutAll(*partition, {"c"}));
    EXPECT_EQ(partition->Get("b")->has_value(), failure == MemoryStore::Failure::kLanded);
  }
}

TEST(KeysTest, NumbersSortAsKeys) {
  std::string previous;
  for (const uint64_t number : {0UL, 1UL, 127UL, 128UL, 256UL, 1UL << 40, UINT64_MAX}) {
    std::string key;
    AppendOrdered(number, key);
    EXPECT_LT(previous, key);
    EXPECT_EQ(ReadOrdered(key + "more"), number);
    previous = key;
  }
}

}  // namespace
}  // namespace owlpost::storage
