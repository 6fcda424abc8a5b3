// Work in the background. See tenon/c/task.h.
#pragma once

#include <exception>
#include <type_traits>
#include <variant>

#include "tenon/cpp/base.hpp"

namespace tenon {

class Cancel : public detail::Handle<tenon_cancel, tenon_cancel_retain, tenon_cancel_release> {
 public:
  Cancel() { detail::call(tenon_cancel_create, receive()); }
  void request() const { tenon_cancel_request(get()); }
};

template <class T>
class Task;

// Both are called on the task's thread. What they throw is dropped.
template <class T>
struct TaskOptions {
  std::function<void(const tenon_progress&)> on_progress{};
  std::function<void(const Task<T>&)> on_end{};
};

// Dropping it neither waits nor cancels, so `work` should hold copies of what it uses.
template <class T>
// NOLINTNEXTLINE(cppcoreguidelines-slicing): that is its own assignment, copying its base
class Task : public detail::Handle<tenon_task, tenon_task_retain, tenon_task_release> {
 public:
  Task() = default;

  explicit Task(std::function<T()> work, TaskOptions<T> options = {}) {
    detail::hand_over(State{std::move(work), std::move(options)}, [&](State* state, tenon_release release) {
      const tenon_task_functions functions{sizeof(tenon_task_functions),
                                           state,
                                           release,
                                           run,
                                           state->options.on_progress ? tell_progress : nullptr,
                                           state->options.on_end ? tell_end : nullptr};
      state_ = state;
      detail::call(tenon_task_start, &functions, receive());
    });
  }

  void cancel() const { tenon_task_cancel(get()); }
  bool wait(int64_t timeout_ms = TENON_FOR_EVER) const { return tenon_task_wait(get(), timeout_ms) != 0; }
  bool has_ended() const { return wait(0); }

  // Waits, and gives what the work returned or throws what it threw.
  T result() const {
    if (wait() && state_->error) std::rethrow_exception(state_->error);
    detail::call(tenon_task_result, get());
    if constexpr (!std::is_void_v<T>) return state_->result.value();
  }

  tenon_progress progress() const {
    tenon_progress latest{sizeof(tenon_progress), TENON_ACTIVITY_NONE, 0, 0};
    detail::call(tenon_task_progress, get(), &latest);
    return latest;
  }

  intptr_t pollable_handle() const {
    intptr_t handle = -1;
    detail::call(tenon_task_pollable_handle, get(), &handle);
    return handle;
  }

 private:
  struct State {
    std::function<T()> work;
    TaskOptions<T> options;
    std::optional<std::conditional_t<std::is_void_v<T>, std::monostate, T>> result{};
    std::exception_ptr error{};
  };

  static tenon_status TENON_CALL run(void* context, tenon_error** error) {
    State& state = *static_cast<State*>(context);
    return detail::guard(error, [&] {
      try {
        const std::function<T()> work = std::exchange(state.work, nullptr);
        if constexpr (std::is_void_v<T>) {
          work();
        } else {
          state.result.emplace(work());
        }
      } catch (...) {
        state.error = std::current_exception();
        throw;
      }
    });
  }

  static void TENON_CALL tell_progress(void* context, const tenon_progress* progress) {
    detail::guard(nullptr, [&] { static_cast<State*>(context)->options.on_progress(*progress); });
  }

  static void TENON_CALL tell_end(void* context, tenon_task* handle) {
    Task task;
    tenon_task_retain(*task.receive() = handle);
    task.state_ = static_cast<State*>(context);
    detail::guard(nullptr, [&] { task.state_->options.on_end(task); });
  }

  State* state_ = nullptr;
};

// Runs `work` in the background. It may make any calls.
template <class Work, class T = std::invoke_result_t<Work>>
Task<T> start_task(Work work, std::type_identity_t<TaskOptions<T>> options = {}) {
  return Task<T>(std::move(work), std::move(options));
}

}  // namespace tenon
