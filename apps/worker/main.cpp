// tenon-worker holds one plugin, and its driver, for a host in another process.
//
// This thread never enters the plugin, so it sees the host go even while a driver hangs.
#include <cstdio>

#include "platform/detachable_thread.hpp"
#include "platform/process.hpp"
#include "server.hpp"

using namespace tenon;
using namespace tenon::core;

int main() {
  std::optional<Channel> channel = become_worker();
  if (!channel) {
    static_cast<void>(std::fputs("tenon-worker is a part of Tenon, which starts it when it is needed.\n", stderr));
    return 2;
  }
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  tell_exhaustion_from_crashes();
  worker::Server server;
  const auto ignore = [](tenon_status, const char*) {};
  const tenon_status end = sdk::catch_all(
      [&] {
        const auto wait = [](const Channel& own, Channel::For what) {
          if (!own.wait(what, Milliseconds(500)) && parent_has_ended()) throw ChannelClosed();
        };
        for (MessageSocket control(std::move(*channel));;) {
          control.receive(wait, {}, 0);
          const auto socket = std::make_shared<Channel>(control.take_handle());
          const DetachableThread thread([&server, socket] { server.serve(std::move(*socket)); },
                                        DetachableThread::Signals::kInherited);
        }
      },
      ignore);
  // Unless the host has gone, there was no thread or no descriptor for a socket.
  if (end != TENON_DEVICE_LOST) exit_exhausted();
  sdk::catch_all(
      [&] {
        std::thread([&] {
          server.release_everything();
          exit_at_once();
        }).detach();
        std::this_thread::sleep_for(Milliseconds(100));
      },
      ignore);
  exit_at_once();
}
