#include "notes.hpp"

#include <cstdio>

#include "platform/process.hpp"
#include "remote/message_socket.hpp"

namespace tenon::checker {
namespace {

using namespace core;

std::mutex mutex;
std::optional<MessageSocket> socket;
CheckNote current;
int failures = 0;

void wait(const Channel& channel, Channel::For what) { channel.wait(what, Milliseconds(100)); }

}  // namespace

CheckRequest take_request() {
  std::optional<Channel> channel = become_worker();
  if (!channel) {
    static_cast<void>(std::fputs("tenon-checker is a part of Tenon. Run `tenon check-plugin FILE`.\n", stderr));
    std::exit(2);
  }
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  // The host may be killed while the plugin hangs.
  std::thread([] {
    while (!parent_has_ended()) std::this_thread::sleep_for(Milliseconds(200));
    exit_at_once();
  }).detach();
  return socket.emplace(std::move(*channel)).receive(wait, {}, UINT32_MAX).read<CheckRequest>();
}

void tell(Kind kind, const std::string& text, const std::string& mend) {
  const std::lock_guard lock(mutex);
  if (kind == Kind::kFailed) ++failures;
  encode(socket->begin(), CheckNote{kind, text, mend, current.device, current.check});
  sdk::catch_all([] { socket->send(wait); }, [](tenon_status, const char*) { exit_at_once(); });
  // The note must have left before a crash can come.
  socket->channel().wait(Channel::For::kSending, Milliseconds(-1));
}

bool attempt(const std::string& subject, const std::function<void()>& body) {
  const std::string prefix = subject.empty() ? "" : subject + ": ";
  tell(Kind::kCase, subject);
  try {
    body();
    return true;
  } catch (const Fault& fault) {
    tell(Kind::kFailed, prefix + fault.what, fault.mend);
  } catch (const Error& error) {
    tell(Kind::kFailed, prefix + error.what(),
         error.status() == TENON_NOT_FOUND ? "Run the check on a machine that has the device and its driver."
                                           : "Make this succeed. Decline in supports what the device can't run.");
  } catch (const std::exception& error) {
    tell(Kind::kFailed, prefix + "an exception got out: " + error.what(), "Catch it, and return a status.");
  }
  return false;
}

bool check(const std::string& device, const std::string& name, const std::function<std::string()>& body) {
  const int before = failures;
  current = {.device = device, .check = name};
  tell(Kind::kCheck);
  std::string summary;
  attempt("", [&] { summary = body(); });
  if (failures == before && !summary.empty()) tell(Kind::kPassed, summary);
  return failures == before;
}

}  // namespace tenon::checker
