#include "remote/message_socket.hpp"

namespace tenon::core {
namespace {

constexpr uint64_t kMagic = 0x01'6e'6f'6e'65'74'ff'fe;
constexpr size_t kHeaderBytes = 16;  // the magic, and the size of the rest
constexpr size_t kUsualBytes = 4096;

}  // namespace

std::string& MessageSocket::begin() {
  sending_.clear();
  sent_ = 0;
  encode(sending_, kMagic);
  encode(sending_, uint64_t{0});
  return sending_;
}

void MessageSocket::send(const Wait& wait, std::span<const RawHandle> handles) {
  const uint64_t size = sending_.size() - kHeaderBytes;
  std::memcpy(sending_.data() + sizeof(kMagic), &size, sizeof(size));
  while (sent_ < sending_.size()) {
    const std::optional<size_t> count = channel_.send(std::string_view(sending_).substr(sent_), handles);
    if (!count) throw ChannelClosed();
    sent_ += *count;
    if (*count != 0) handles = {};
    if (*count == 0) wait(channel_, Channel::For::kSending);
  }
}

// The buffer grows with what has come, and not with what a header promises.
void MessageSocket::fill(size_t wanted, const Wait& wait, Clock::time_point spin_until) {
  while (filled_ < wanted) {
    if (filled_ == received_.size()) received_.resize(std::max(kUsualBytes, 2 * filled_));
    const std::optional<size_t> count = channel_.receive(std::span(received_).subspan(filled_), handles_);
    if (!count) throw ChannelClosed();
    filled_ += *count;
    if (*count != 0) continue;
    if (Clock::now() < spin_until) {
      std::this_thread::yield();
    } else {
      wait(channel_, Channel::For::kReceiving);
    }
  }
}

Decoder MessageSocket::receive(const Wait& wait, Clock::duration spin, uint64_t most_bytes) {
  filled_ -= consumed_;
  std::memmove(received_.data(), received_.data() + consumed_, filled_);
  consumed_ = 0;
  fill(kHeaderBytes, wait, Clock::now() + spin);
  Decoder header(received_);
  if (header.read<uint64_t>() != kMagic) throw Malformed();
  const auto size = header.read<uint64_t>();
  if (size > most_bytes) throw Malformed();
  fill(kHeaderBytes + size, wait, {});
  consumed_ = kHeaderBytes + size;
  return Decoder(std::string_view(received_).substr(kHeaderBytes, size));
}

Handle MessageSocket::take_handle() {
  if (handles_.empty()) fail(TENON_OUT_OF_MEMORY, "the worker has too many files open");
  Handle handle = std::move(handles_.front());
  handles_.pop_front();
  return handle;
}

}  // namespace tenon::core
