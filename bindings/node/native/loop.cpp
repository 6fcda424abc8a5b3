#include "loop.hpp"

#include <atomic>

#include "threads.hpp"

namespace tenon::node {

using namespace std::chrono_literals;

Loop::Loop(Napi::Env env) : env_(env) {
  if (napi_create_threadsafe_function(env, nullptr, nullptr, Napi::String::New(env, "tenon"), 0, 1, nullptr, nullptr,
                                      this, deliver, &mailbox_->function) != napi_ok)
    throw Napi::Error::New(env);
  napi_unref_threadsafe_function(env, mailbox_->function);
  env.AddCleanupHook([this] { close(); });  // hooks run newest first, so this comes before the function is freed
}

void Loop::close() {
  {
    const std::lock_guard lock(mailbox_->mutex);
    mailbox_->function = nullptr;
  }
  for (const auto& [id, each] : pending_) each.cancel();
  pending_.clear();
  listeners_.clear();
}

void Loop::Mailbox::post(Message message) {
  auto owned = std::make_unique<Message>(std::move(message));
  const std::lock_guard lock(mutex);
  if (function != nullptr && napi_call_threadsafe_function(function, owned.get(), napi_tsfn_nonblocking) == napi_ok)
    static_cast<void>(owned.release());
}

void Loop::deliver(napi_env env, napi_value /*function*/, void* context, void* data) {
  const std::unique_ptr<Message> message(static_cast<Message*>(data));
  if (env == nullptr) return;
  // Only a loop that is being torn down makes this throw.
  detail::guard(nullptr, [&] { (*message)(*static_cast<Loop*>(context)); });
}

Napi::Error Loop::error_of(const std::exception_ptr& thrown) const {
  const auto make = [&](tenon_status status, const char* message) {
    return Napi::Error(env_, make_error_.Call({Napi::Number::New(env_, status), Napi::String::New(env_, message)}));
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const Error& error) {
    return make(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return make(TENON_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return make(TENON_FAILED, error.what());
  }
}

Reply Loop::outcome_of(const Work& work) {
  try {
    return work();
  } catch (...) {
    return [thrown = std::current_exception()](Napi::Env) -> Napi::Value { std::rethrow_exception(thrown); };
  }
}

void Loop::settle(const Napi::Promise::Deferred& promise, const Reply& reply) const {
  try {
    promise.Resolve(reply(env_));
  } catch (...) {
    promise.Reject(error_of(std::current_exception()).Value());
  }
}

Napi::Value Loop::expect(uint64_t id, const Napi::Value& watch, const std::function<void()>& cancel) {
  Pending entry{Napi::Promise::Deferred(env_), cancel, {}};
  if (watch.IsObject()) {
    const auto object = watch.As<Napi::Object>();
    object.Set("cancel", Napi::Function::New(env_, [id](const Napi::CallbackInfo& info) {
                 const auto& pending = of(info.Env()).pending_;
                 if (pending.contains(id)) pending.at(id).cancel();
               }));
    const Napi::Value on_progress = object.Get("onProgress");
    if (on_progress.IsFunction()) entry.on_progress = Napi::Persistent(on_progress.As<Napi::Function>());
  }
  if (pending_.empty()) napi_ref_threadsafe_function(env_, mailbox_->function);
  return pending_.emplace(id, std::move(entry)).first->second.promise.Promise();
}

void Loop::finish(uint64_t id, const Reply& reply) {
  const auto entry = pending_.extract(id);
  if (entry.empty()) return;
  if (pending_.empty()) napi_unref_threadsafe_function(env_, mailbox_->function);
  settle(entry.mapped().promise, reply);
}

void Loop::tell_progress(uint64_t id, const tenon_progress& progress) {
  const auto entry = pending_.find(id);
  if (entry == pending_.end() || entry->second.on_progress.IsEmpty()) return;
  entry->second.on_progress.Call({Napi::Number::New(env_, progress.activity), Napi::Value::From(env_, progress.done),
                                  Napi::Value::From(env_, progress.total)});
}

Napi::Value Loop::start_task(const Napi::Value& watch, Work work) {
  const uint64_t id = ++last_id_;
  TaskOptions<Reply> options;
  options.on_end = [id, mailbox = mailbox_](const Task<Reply>& task) {
    mailbox->post([id, reply = outcome_of([&] { return task.result(); })](Loop& loop) { loop.finish(id, reply); });
  };
  options.on_progress = [id, mailbox = mailbox_,
                         last = std::chrono::steady_clock::time_point()](const tenon_progress& progress) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (now - last < 10ms && progress.done != progress.total) return;
    last = now;
    mailbox->post([id, progress](Loop& loop) { loop.tell_progress(id, progress); });
  };
  const Task<Reply> task(std::move(work), std::move(options));
  return expect(id, watch, [task] { task.cancel(); });
}

// The loop gives a run a few microseconds to end, which is less than a trip through its own queue takes.
Napi::Value Loop::start_run(const Napi::Value& watch, const Cancel& cancel, Work work) {
  struct Meeting {
    Reply reply;
    std::atomic<bool> has_one_left = false;  // whichever thread is second delivers the reply
  };
  const uint64_t id = ++last_id_;
  const auto meeting = std::make_shared<Meeting>();
  const bool is_started = run_in_background([id, meeting, mailbox = mailbox_, work = std::move(work)] {
    meeting->reply = outcome_of(work);
    if (meeting->has_one_left.exchange(true))
      mailbox->post([id, meeting](Loop& loop) { loop.finish(id, meeting->reply); });
  });
  if (is_started) spin_until(40us, [&] { return meeting->has_one_left.load(); });
  if (!meeting->has_one_left.exchange(true)) return expect(id, watch, [cancel] { cancel.request(); });
  const Napi::Promise::Deferred promise(env_);
  settle(promise, meeting->reply);
  return promise.Promise();
}

std::function<void(tenon_log_level, const std::string&)> Loop::relay(const Napi::Function& listener) {
  const uint64_t id = ++last_id_;
  listeners_.emplace(id, Napi::Persistent(listener));
  const std::shared_ptr<Mailbox> mailbox(mailbox_.get(), [id, owner = mailbox_](Mailbox*) {
    owner->post([id](Loop& loop) { loop.listeners_.erase(id); });
  });
  return [id, mailbox](tenon_log_level level, const std::string& text) {
    mailbox->post([id, level, text](Loop& loop) {
      loop.listeners_.at(id).Call({Napi::Number::New(loop.env_, level), Napi::String::New(loop.env_, text)});
    });
  };
}

}  // namespace tenon::node
