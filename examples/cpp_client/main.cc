// Subscribes, publishes two readings, and prints the notification of the hot one.

#include <iostream>

#include "common/base/status.h"
#include "sdk/cpp/client.h"

namespace {

namespace client = owlpost::client;

absl::Status Run(const client::ClientOptions& options) {
  ASSIGN_OR_RETURN(const client::Client server, client::Client::Connect(options));
  const std::string query = "SELECT ?celsius { ?o <urn:celsius> ?celsius FILTER(?celsius > 30) }";
  RETURN_IF_ERROR(server.PutSubscriptions({{.name = "hot", .query = query}}).status());

  client::Publisher publisher = server.NewPublisher([](const client::EventReport& report) {
    if (!report.status.ok()) std::cerr << report.id << ": " << report.status << '\n';
  });
  RETURN_IF_ERROR(publisher.Publish({.id = "e1", .content = "<urn:o1> <urn:celsius> 21.0 ."}));
  RETURN_IF_ERROR(publisher.Publish({.id = "e2", .content = "<urn:o2> <urn:celsius> 31.5 ."}));
  RETURN_IF_ERROR(publisher.Flush());

  ASSIGN_OR_RETURN(client::Consumer consumer, server.Consume({"hot"}));
  ASSIGN_OR_RETURN(const client::Notifications notifications, consumer.Next());
  for (const client::Notification& one : notifications) {
    std::cout << one.event.id << " reads " << one.result.Row(0)[0].text() << '\n';
  }
  consumer.Acknowledge(notifications);
  return consumer.Close();
}

}  // namespace

// The one argument, if any, is the server's HOST:PORT.
int main(int argc, char** argv) {
  client::ClientOptions options;
  if (argc > 1) options.address = argv[1];
  const absl::Status status = Run(options);
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
