#include "fuzz/scripted_worker.hpp"

#include <unistd.h>

#include "platform/posix.hpp"
#include "platform/process.hpp"
#include "remote/message_socket.hpp"
#include "remote/protocol.hpp"

namespace tenon::core {
namespace {

std::mutex mutex;
std::vector<std::string> script;
size_t next_reply = 0;

void wait(const Channel& channel, Channel::For what) { channel.wait(what, Milliseconds(100)); }

void serve(MessageSocket socket) {
  while (true) {
    if (socket.receive(wait, {}, UINT32_MAX).read<Call>() == Call::kRelease) continue;
    const std::lock_guard lock(mutex);
    if (next_reply == script.size()) return;
    socket.begin() += script[next_reply++];
    socket.send(wait);
  }
}

void until_closed(const std::function<void()>& body) {
  sdk::catch_all(body, [](tenon_status, const char*) {});
}

}  // namespace

ChildProcess::ChildProcess(const Path& /*program*/, const Channel& lifeline) {
  const auto run = [](Channel own) {
    until_closed([&] {
      for (MessageSocket line(std::move(own));;) {
        line.receive(wait, {}, 0);
        std::thread([](Channel channel) { until_closed([&] { serve(MessageSocket(std::move(channel))); }); },
                    Channel(line.take_handle()))
            .detach();
      }
    });
  };
  std::thread(run, Channel(Handle(::dup(fd(lifeline.handle())), "copy the lifeline"))).detach();
}

bool ChildProcess::has_ended() const { return false; }
Ending ChildProcess::stop(Milliseconds /*grace*/) { return {}; }
std::string ChildProcess::take_output() const { return ""; }
Path helper_path(const Path& /*library_folder*/, const char* name) { return name; }

}  // namespace tenon::core

void tenon::fuzz::set_replies(std::vector<std::string> replies) {
  const std::lock_guard lock(core::mutex);
  core::script = std::move(replies);
  core::next_reply = 0;
}
