#include "common/notification/wire.h"
#include "sdk/cpp/internal/byte_stream.h"
#include "tests/services/standalone/server_fixture.h"

namespace owlpost::test {
namespace {

// The first response to one request, or else the name of the call's error.
std::string AnswerTo(const Rig& rig, const std::string& method, std::string_view request = "") {
  client::ByteStream call(rig.channel(), method);
  call.Write(request);
  call.EndWrites();
  std::string response;
  if (call.Read(absl::InfiniteFuture(), response)) return response;
  return absl::StatusCodeToString(call.outcome()->code());
}

TEST(GatewayTest, SaysThatItIsHealthy) {
  std::string serving;
  wire::AppendField(wire::NumberTag(1), 1, serving);
  EXPECT_EQ(AnswerTo(Rig(), "/grpc.health.v1.Health/Check"), serving);
}

TEST(GatewayTest, DescribesItsServicesByReflection) {
  constexpr uint32_t kFileContainingSymbol = 4, kListServices = 7;
  const Rig rig;
  const auto reflect = [&](uint32_t field, std::string_view value) {
    std::string request;
    wire::AppendField(wire::BytesTag(field), value, request);
    return AnswerTo(rig, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", request);
  };
  const std::string services = reflect(kListServices, "");
  for (const char* name : {"Context", "Knowledge", "Notifier", "Publish", "Subscription"}) {
    EXPECT_THAT(services, HasSubstr(Cat("owlpost.v1.", name, "Service")));
  }
  EXPECT_THAT(services, ::testing::Not(HasSubstr("owlpost.cluster")));
  EXPECT_THAT(reflect(kFileContainingSymbol, "owlpost.v1.PublishService"),
              HasSubstr("publisher_id"));
  EXPECT_THAT(reflect(kFileContainingSymbol, "grpc.health.v1.Health"), HasSubstr("NOT_SERVING"));
}

TEST(GatewayTest, ServesNoInternalService) {
  const Rig rig;
  EXPECT_EQ(AnswerTo(rig, "/owlpost.v1.ContextService/ListContexts"), "");
  for (const char* method :
       {"StoreService/PutTransient", "MatcherService/Prepare", "DeliveryService/CreateInboxes"}) {
    EXPECT_EQ(AnswerTo(rig, Cat("/owlpost.cluster.v1.", method)), "UNIMPLEMENTED") << method;
  }
}

}  // namespace
}  // namespace owlpost::test
