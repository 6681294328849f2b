#include <gmock/gmock.h>

#include <csignal>

#include "services/gateway/listen_address.h"
#include "tests/support/paths.h"
#include "tests/support/server/raw_client.h"
#include "tests/support/server/server_process.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(ServeTest, KeepsWhatItAcknowledgedHoweverItEnds) {
  for (const auto& [signal, status] : {std::pair(SIGTERM, 0), {SIGINT, 0}, {SIGKILL, 137}}) {
    const TempDir data;
    ServerProcess first(data.path(), "127.0.0.1:0", {"--shards", "2", "--http", "off"});
    ASSERT_NE(first.address(), "") << first.messages();
    RawClient client(first.address());
    ASSERT_OK(client.Load(":A rdfs:subClassOf :B ."));
    ASSERT_OK(client.Subscribe("b", "SELECT ?v { ?s a :B ; :value ?v }"));
    ASSERT_OK(client.Publish(MakePublication({":x a :A ; :value 1 ."})));
    EXPECT_EQ(first.Stop(signal), status) << first.messages();

    const ServerProcess second(data.path(), first.address());
    ASSERT_EQ(second.address(), first.address()) << second.messages();
    client = RawClient(second.address());
    ASSERT_OK(client.Publish(MakePublication({":x a :A ; :value 2 ."})));
    EXPECT_THAT(client.Drain(), ElementsAre("e1 b i1", "e1 b i2"));
  }
}

TEST(ServeTest, ReasonsAsItIsTold) {
  const TempDir data;
  for (const auto& [mode, fired] : {std::pair("none", 0), {"rdfs", 1}, {"owl", 2}}) {
    const ServerProcess server(data.path(), "127.0.0.1:0", {"--reasoning", mode});
    RawClient client(server.address());
    ASSERT_OK(client.Load(":p rdfs:subPropertyOf :q . :r owl:inverseOf :q ."));
    ASSERT_OK(client.Subscribe("q", "ASK { ?s :q ?o }"));
    EXPECT_EQ(client.Publish(MakePublication({":a :p :b .", ":a :r :b ."}))->notifications(),
              fired);
  }
}

TEST(ServeTest, SaysWhyItWillNotStart) {
  const TempDir taken, free;
  const ServerProcess running(taken.path());
  const struct {
    std::string data, listen;
    std::vector<std::string> flags;
    int status;
    const char* message;
  } kCases[] = {
      {free.path(), running.address(), {}, 1, "the port is in use"},
      {taken.path(), "127.0.0.1:0", {}, 1, "another"},
      {free.Write("file", ""), "127.0.0.1:0", {}, 1, "/file"},
      {free.path(), "7400", {}, 2, "is not HOST:PORT"},
      {free.path(), "127.0.0.1:0", {"--http", "127.0.0.1:0"}, 1, "--http is not implemented"},
      {free.path(), "127.0.0.1:0", {"--role", "matcher"}, 1, "--role is not implemented"},
      {free.path(), "127.0.0.1:0", {"--shards", "0"}, 2, "--shards"},
      {free.path(), "127.0.0.1:0", {"--shards", "1025"}, 2, "--shards is at most 1024"},
  };
  for (const auto& [data, listen, flags, status, message] : kCases) {
    ServerProcess server(data, listen, flags);
    EXPECT_EQ(server.Stop(SIGKILL), status) << message;
    EXPECT_THAT(server.messages(), HasSubstr(message));
  }
}

// This binds nothing.
TEST(ListenAddressTest, AllowsOnlyLoopbackUnlessInsecure) {
  for (const auto& [text, loopback] : {std::pair("127.0.0.1:7400", true),
                                       {"127.8.0.1:0", true},
                                       {"[::1]:7400", true},
                                       {"0.0.0.0:7400", false},
                                       {"[::]:7400", false},
                                       {"192.0.2.1:7400", false}}) {
    const auto address = gateway::ListenAddress::Parse(text);
    ASSERT_OK(address);
    EXPECT_EQ(address->text(), text);
    EXPECT_EQ(address->CheckExposure(/*insecure=*/false).ok(), loopback) << text;
    EXPECT_OK(address->CheckExposure(/*insecure=*/true));
  }
  for (const char* text : {"", ":7400", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536",
                           "http://127.0.0.1:7400", "::1:7400"}) {
    EXPECT_FALSE(gateway::ListenAddress::Parse(text).ok()) << text;
  }
}

}  // namespace
}  // namespace owlpost::test
