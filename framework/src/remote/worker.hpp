// The host's end of one worker process. Any number of threads may call it, and no call outlasts its time-out.
//
// A call is waiting, in flight, abandoned or over. It is abandoned when its caller has been cancelled and gone, and the
// worker may still be busy with it. A thread of this class then takes the caller's place, with the same watchdog.
//
//   State      Means                     A new call                          A release
//   serving    no call is abandoned      is sent                             is sent
//   draining   some call is abandoned    waits for those of its own kind     is held while one of them uses the object
//   lost       the process has ended     throws TENON_DEVICE_LOST            does nothing
//
// Serving and draining alternate. A crash, a time-out or a malformed reply leads from either to lost, which is final.
// There are two kinds of call, compiling and computing, so that a cancelled compilation holds up nobody's runs.
#pragma once

#include "platform/process.hpp"
#include "remote/message_socket.hpp"
#include "remote/watchdog.hpp"
#include "resources/jobs.hpp"

namespace tenon::core {

struct Request {
  Call call;
  const char* activity;  // "listing its devices", for messages
  Milliseconds timeout{};
  std::span<const RawHandle> handles{};
  std::span<const ObjectId> objects{};  // all that it makes or uses
  Clock::duration spin{};
  uint64_t most_reply_bytes = uint64_t{64} << 20;

  // With these, progress restarts the time-out, and the worker is told of a cancellation and has a moment to obey.
  std::shared_ptr<RunSignals> signals{};
  const tenon_run_control* control = nullptr;

  Charge* charge = nullptr;  // for the memory that the call takes
};

// A cancelled call that the worker may still be busy with.
class Abandoned : public Error {
 public:
  Abandoned() : Error(TENON_CANCELLED, "the work was cancelled") {}
};

class Worker {
 public:
  Worker(const Path& program, std::string backend, Log log);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // `write(std::string&)` appends the arguments, and `read(Decoder&)` takes the results. A failure in the plugin is
  // thrown as it is.
  template <class Write, class Read>
  void call(const Request& request, const Write& write, const Read& read) {
    exchange(request, std::cref(write), std::cref(read));
  }

  ObjectId new_id() { return ++last_id_; }

  // Never waits.
  void release(ObjectId id) noexcept;

  // Whether it has been lost through no fault of its plugin or driver.
  bool is_lost_blamelessly() const { return is_blameless_; }

 private:
  // A call from its first byte to its reply.
  struct PendingCall {
    Call call;
    const char* activity;
    uint64_t most_reply_bytes;
    Watchdog watchdog;
    std::unique_ptr<MessageSocket> socket{};
    std::vector<ObjectId> objects{};  // once it is abandoned
  };

  // Lists a caller's activity for as long as the caller waits.
  class Caller;

  void exchange(const Request& request, const std::function<void(std::string&)>& write,
                const std::function<void(Decoder&)>& read);
  Outcome send_and_receive(PendingCall& pending, const Request& request, const std::function<void(Decoder&)>& read);
  void watch(PendingCall& pending, Channel::For what);
  void complete(PendingCall& pending, const Outcome& outcome);

  void abandon(PendingCall pending, std::span<const ObjectId> objects);
  void await_abandoned(PendingCall& pending);
  void wait_for_abandoned(Call call);

  std::unique_ptr<MessageSocket> take_socket();
  std::string log_output();

  // Runs `body`, and turns the worker's silence, end or nonsense into its loss.
  template <class Body>
  void guard_against_loss(const PendingCall& pending, const Body& body);
  [[noreturn]] void lose(const char* activity, Ending cause);

  // These need the lock.
  std::unique_ptr<MessageSocket> new_socket();
  void send_releases() noexcept;
  std::string activities_in_flight(const char* own) const;

  std::string backend_;
  Log log_;
  std::atomic<ObjectId> last_id_{0};
  std::atomic<bool> is_blameless_{false};

  std::mutex mutex_;
  std::optional<MessageSocket> control_;
  std::optional<ChildProcess> process_;
  std::vector<std::unique_ptr<MessageSocket>> idle_;
  std::vector<const char*> callers_;  // their activities
  std::list<PendingCall> abandoned_;
  std::condition_variable drained_;
  std::unique_ptr<MessageSocket> releases_;
  std::vector<ObjectId> unreleased_;
  std::string loss_;

  std::optional<Jobs> waiters_{std::in_place};  // one for each abandoned call
};

}  // namespace tenon::core
