// One event loop's dealings with other threads: the main thread's, or a worker's.
#pragma once

#include <napi.h>

#include <map>
#include <mutex>

#include "tenon/tenon.hpp"

namespace tenon::node {

// Work happens on another thread. Its reply is then made into a value on the loop's.
using Reply = std::function<Napi::Value(Napi::Env)>;
using Work = std::function<Reply()>;

class Loop {
 public:
  explicit Loop(Napi::Env env);
  static Loop& of(Napi::Env env) { return *env.GetInstanceData<Loop>(); }

  // `make(status, message)` gives what is thrown for a tenon::Error.
  void set_error_maker(const Napi::Function& make) { make_error_ = Napi::Persistent(make); }
  Napi::Error error_of(const std::exception_ptr& thrown) const;

  // Both give a promise. `watch` is undefined, or an object that gains `cancel()` and may have `onProgress`.
  Napi::Value start_task(const Napi::Value& watch, Work work);
  Napi::Value start_run(const Napi::Value& watch, const Cancel& cancel, Work work);

  // The result may be called on any thread. It doesn't keep the process alive.
  std::function<void(tenon_log_level, const std::string&)> relay(const Napi::Function& listener);

 private:
  using Message = std::function<void(Loop&)>;

  // What other threads hold. It drops messages once the loop has ended.
  struct Mailbox {
    std::mutex mutex;
    napi_threadsafe_function function = nullptr;
    void post(Message message);
  };

  struct Pending {
    Napi::Promise::Deferred promise;
    std::function<void()> cancel;
    Napi::FunctionReference on_progress;
  };

  static Reply outcome_of(const Work& work);
  static void deliver(napi_env env, napi_value function, void* context, void* data);
  void close();
  Napi::Value expect(uint64_t id, const Napi::Value& watch, const std::function<void()>& cancel);
  void settle(const Napi::Promise::Deferred& promise, const Reply& reply) const;
  void finish(uint64_t id, const Reply& reply);
  void tell_progress(uint64_t id, const tenon_progress& progress);

  Napi::Env env_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  Napi::FunctionReference make_error_;
  uint64_t last_id_ = 0;
  std::map<uint64_t, Pending> pending_;
  std::map<uint64_t, Napi::FunctionReference> listeners_;
};

}  // namespace tenon::node
