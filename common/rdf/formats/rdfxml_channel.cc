#include "common/rdf/formats/rdfxml_channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "common/rdf/formats/input.h"

namespace owlpost::rdf {
namespace {

constexpr size_t kChannelBlock = size_t{64} << 10;

struct MessageHeader {
  RdfXmlChannel::Kind kind;
  uint32_t line;
  uint32_t column;
  uint32_t size;
};

}  // namespace

RdfXmlChannel::~RdfXmlChannel() { close(socket_); }

bool RdfXmlChannel::Send(const Message& message) {
  const MessageHeader header = {message.kind, message.line, message.column,
                                static_cast<uint32_t>(message.text.size())};
  outgoing_.append(reinterpret_cast<const char*>(&header), sizeof header);
  if (outgoing_.size() + message.text.size() > kChannelBlock) return Flush() && Write(message.text);
  outgoing_ += message.text;
  return true;
}

bool RdfXmlChannel::Flush() {
  const bool written = Write(outgoing_);
  outgoing_.clear();
  return written;
}

bool RdfXmlChannel::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

bool RdfXmlChannel::Receive(Message& message) {
  MessageHeader header = {};
  if (!Await(sizeof header)) return false;
  std::memcpy(&header, incoming_.data() + consumed_, sizeof header);
  consumed_ += sizeof header;
  if (header.size > Input::kMaxHeldBytes || !Await(header.size)) return false;
  message = {header.kind, header.line, header.column, {incoming_.data() + consumed_, header.size}};
  consumed_ += header.size;
  return true;
}

bool RdfXmlChannel::Await(size_t bytes) {
  if (incoming_.size() - consumed_ >= bytes) return true;
  incoming_ = incoming_.substr(consumed_);
  consumed_ = 0;
  char block[kChannelBlock / 4];
  while (incoming_.size() < bytes) {
    const ssize_t count = recv(socket_, block, sizeof block, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) incoming_.append(block, count);
  }
  return true;
}

}  // namespace owlpost::rdf
