// Whole messages over a channel. A socket carries one request and its reply at a time.
#pragma once

#include <functional>

#include "base/cancel.hpp"
#include "base/codec.hpp"
#include "platform/blocks.hpp"
#include "platform/channel.hpp"

namespace tenon::core {

class ChannelClosed : public Error {
 public:
  ChannelClosed() : Error(TENON_DEVICE_LOST, "the other process has gone") {}
};

class MessageSocket {
 public:
  // Blocks for a while, until the channel may be ready. It ends the wait by throwing.
  using Wait = std::function<void(const Channel&, Channel::For)>;

  explicit MessageSocket(Channel channel) : channel_(std::move(channel)) {}

  const Channel& channel() const { return channel_; }

  // Starts a message, to which the caller appends. A warm socket allocates nothing.
  std::string& begin();

  // Where `wait` has ended this call or the next, calling it again goes on from there.
  void send(const Wait& wait, std::span<const RawHandle> handles = {});
  bool has_sent_nothing() const { return sent_ == 0; }

  // The result holds until the next call. For `spin` it keeps looking, since waking from a sleep takes far longer than
  // a small run. Throws Malformed for what is no message, or is longer than `most_bytes`.
  Decoder receive(const Wait& wait, Clock::duration spin, uint64_t most_bytes);

  // The next of those that came with the messages.
  Handle take_handle();

 private:
  void fill(size_t wanted, const Wait& wait, Clock::time_point spin_until);

  Channel channel_;
  std::string sending_;
  size_t sent_ = 0;
  LargeString received_;
  size_t filled_ = 0;
  size_t consumed_ = 0;
  std::deque<Handle> handles_;
};

}  // namespace tenon::core
