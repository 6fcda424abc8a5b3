// The host's end of one worker process. Any number of threads may call it, and no call outlasts its time-out.
#pragma once

#include "platform/process.hpp"
#include "remote/lane.hpp"
#include "remote/protocol.hpp"

namespace tenon::core {

struct Request {
  Call call;
  const char* activity;  // "listing its devices", for messages
  Milliseconds timeout{};
  std::span<const RawHandle> handles{};
  Clock::duration spin{};
  uint64_t most_reply_bytes = uint64_t{64} << 20;

  // With these, progress restarts the time-out, and the worker is told of a cancellation and has a moment to obey.
  RunSignals* signals = nullptr;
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
  // thrown as it is. A crash, a hang or a malformed reply ends the worker, and this and every later call throws
  // TENON_DEVICE_LOST.
  template <class Write, class Read>
  void call(const Request& request, const Write& write, const Read& read) {
    exchange(request, std::cref(write), std::cref(read));
  }

  ObjectId new_id() { return ++last_id_; }

  // Never waits.
  void release(ObjectId id) noexcept;

 private:
  void exchange(const Request& request, const std::function<void(std::string&)>& write,
                const std::function<void(Decoder&)>& read);
  Outcome converse(Lane& lane, const Request& request, const std::function<void(Decoder&)>& read);
  std::unique_ptr<Lane> take_lane();
  std::unique_ptr<Lane> new_lane();
  std::string log_output();
  [[noreturn]] void lose(const Request& request, const std::string& cause);

  std::string backend_;
  Log log_;
  std::atomic<ObjectId> last_id_{0};

  std::mutex mutex_;
  std::optional<Lane> lifeline_;
  std::optional<ChildProcess> process_;
  std::vector<std::unique_ptr<Lane>> idle_;
  std::unique_ptr<Lane> releases_;
  std::vector<ObjectId> unreleased_;
  std::string loss_;
};

}  // namespace tenon::core
