#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace owlpost::rdf {

// One end of the socket between a process and its RDF/XML worker, which it closes.
//
// A request is the base and then the document. The answer is a kTerm for each subject, predicate
// and object, and then kEnd or kError.
class RdfXmlChannel {
 public:
  enum class Kind : uint32_t { kRequest, kTerm, kEnd, kError };

  struct Message {
    Kind kind = Kind::kEnd;
    uint32_t line = 0;  // 0 if it is not known.
    uint32_t column = 0;
    std::string_view text;
  };

  explicit RdfXmlChannel(int socket) : socket_(socket) {}
  RdfXmlChannel(const RdfXmlChannel&) = delete;
  RdfXmlChannel& operator=(const RdfXmlChannel&) = delete;
  ~RdfXmlChannel();

  // These return false if the other end is gone. Send() may buffer until Flush().
  bool Send(const Message& message);
  bool Flush();

  // The message's text is valid until the next call.
  bool Receive(Message& message);

 private:
  bool Write(std::string_view bytes) const;
  bool Await(size_t bytes);

  const int socket_;
  std::string outgoing_;
  std::string incoming_;
  size_t consumed_ = 0;  // Of `incoming_`.
};

}  // namespace owlpost::rdf
