// What the RPC promises to a client that has no SDK.

#include <grpcpp/grpcpp.h>

#include "common/rpc/status.h"
#include "owlpost/v1/tracker.grpc.pb.h"
#include "tests/sdk/cpp/model/fixture.h"

namespace owlpost::client {
namespace {

struct RawStream {
  RawStream(const std::string& address, const v1::TrackRequest& request)
      : stub(rpc::Connect(address)), call(stub.Track(&context)) {
    call->Write(request);
    call->WritesDone();
  }
  ~RawStream() { context.TryCancel(); }

  v1::TrackResponse Read() const {
    v1::TrackResponse response;
    EXPECT_TRUE(call->Read(&response));
    return response;
  }

  v1::TrackerService::Stub stub;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::TrackRequest, v1::TrackResponse>> call;
};

TEST_F(ModelTest, AnIdleStreamGetsProgress) {
  v1::TrackRequest request;
  (*request.mutable_put())["t"].mutable_subjects()->add_terms("<urn:unheard>");
  request.set_progress_interval_ms(10);
  const RawStream stream(server_.address(), request);
  const v1::TrackResponse snapshot = stream.Read();
  EXPECT_EQ(snapshot.cause(), v1::UPDATE_CAUSE_SNAPSHOT);
  const uint64_t revision = Run("INSERT DATA { :a :p 1 }");
  v1::TrackResponse next;
  do {
    next = stream.Read();
    ASSERT_EQ(next.cause(), v1::UPDATE_CAUSE_PROGRESS);
  } while (next.revision() < revision);
  EXPECT_NE(next.resume_token(), snapshot.resume_token());
}

TEST_F(ModelTest, AStreamThatIsNotReadDelaysNobodyAndMissesNothing) {
  v1::TrackRequest request;
  (*request.mutable_put())["all"];
  const RawStream stalled(server_.address(), request);
  stalled.Read();
  const auto keen = LocalModel::Open(client_, {Trackers{{"all", {}}}}).value();
  constexpr int kTransactions = 8, kStatements = 150;  // Some 24 MB, more than any buffer holds.
  for (int round = 0; round < kTransactions; ++round) {
    std::vector<Statement> statements;
    statements.reserve(kStatements);
    for (int n = 0; n < kStatements; ++n) {
      statements.push_back({Ex("s"), Ex("p"), Literal(Cat(round, std::string(20'000, '.'), n))});
    }
    ASSERT_OK(keen->Add(statements));
  }
  EXPECT_EQ(keen->size(), kTransactions * kStatements);
  for (int round = 0; round < kTransactions; ++round) {
    int statements = 0, parts = 0;
    for (v1::TrackResponse part; statements == 0 || part.resume_token().empty();) {
      part = stalled.Read();
      ASSERT_NE(part.cause(), v1::UPDATE_CAUSE_UNSPECIFIED);
      ASSERT_LT(part.ByteSizeLong(), 1'100'000);
      statements += part.added_size() / 4;
      parts += part.added().empty() ? 0 : 1;
    }
    EXPECT_EQ(statements, kStatements);
    EXPECT_EQ(parts, 3);
  }
}

TEST_F(ModelTest, RefusesATermThatIsNotOneTerm) {
  for (const char* text : {"http://example.org/a", "<a>", "<urn:a> <urn:b>", "<urn:a> . #", "7"}) {
    v1::TrackRequest request;
    (*request.mutable_put())["t"].mutable_objects()->add_terms(text);
    const RawStream stream(server_.address(), request);
    v1::TrackResponse response;
    ASSERT_FALSE(stream.call->Read(&response)) << text;
    EXPECT_THAT(
        rpc::FromGrpc(stream.call->Finish()).ToString(),
        testing::HasSubstr(Cat("INVALID_ARGUMENT: tracker 't': '", text, "' is not a term")));
  }
}

}  // namespace
}  // namespace owlpost::client
