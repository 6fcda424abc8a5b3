#include "api/handles.hpp"
#include "base/progress.hpp"
#include "platform/detachable_thread.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(Activity::kRunning) == TENON_ACTIVITY_RUNNING);

namespace {

// What a task's thread shares with its handle.
struct TaskState {
  CancelFlag is_cancelled{false};
  std::mutex mutex;
  std::condition_variable ended;
  bool has_ended = false;
  std::exception_ptr error;
  tenon_progress progress{};
  std::optional<PollableSignal> signal;

  void work(const tenon_task_functions& functions) noexcept {
    const Progress::Listener listener = [this, &functions](Activity activity, uint64_t done, uint64_t total) {
      const tenon_progress now{sizeof(tenon_progress), static_cast<tenon_activity>(activity), done, total};
      {
        const std::lock_guard lock(mutex);
        progress = now;
      }
      if (functions.on_progress != nullptr) functions.on_progress(functions.context, &now);
    };
    const CancelScope scope(&is_cancelled);
    Progress::listen(&listener);
    try {
      tenon_error* failure = nullptr;
      const tenon_status status = functions.work(functions.context, &failure);
      check_callback(status, failure, "the task");
    } catch (...) {
      error = std::current_exception();
    }
    Progress::listen(nullptr);
  }

  void end() {
    const std::lock_guard lock(mutex);
    has_ended = true;
    if (signal) signal->set(true);
    ended.notify_all();
  }

  bool wait(Milliseconds patience) {
    std::unique_lock lock(mutex);
    return ended.wait_for(lock, patience, [&] { return has_ended; });
  }
};

}  // namespace

struct tenon_task : CountedInProcess {
  std::shared_ptr<TaskState> state = std::make_shared<TaskState>();
  Loan loan;
};

tenon_status TENON_CALL tenon_task_start(const tenon_task_functions* functions, tenon_task** out_task,
                                         tenon_error** error) {
  return api_create(out_task, error, [&] {
    const tenon_task_functions given = read_options(&required(functions, "the list of functions"));
    if (given.work == nullptr) invalid("the task's work is NULL");
    auto task = std::make_unique<tenon_task>();
    ++task->references;
    const DetachableThread thread([given, handle = task.get(), state = task->state] {
      state->work(given);
      // Whoever waits for the end then has the last reference, and so knows when the context is released.
      if (given.on_end == nullptr) tenon_task_release(handle);
      state->end();
      if (given.on_end == nullptr) return;
      given.on_end(given.context, handle);
      tenon_task_release(handle);
    });
    task->loan.arm(given.release, given.context);
    return task;
  });
}

void TENON_CALL tenon_task_cancel(tenon_task* task) {
  if (task != nullptr) task->state->is_cancelled = true;
}

int32_t TENON_CALL tenon_task_wait(const tenon_task* task, int64_t timeout_ms) {
  return task != nullptr && (task->origin.is_inherited() || task->state->wait(patience_of(timeout_ms))) ? 1 : 0;
}

tenon_status TENON_CALL tenon_task_result(const tenon_task* task, tenon_error** error) {
  return api_call(error, [&] {
    TaskState& state = *required(task, "the task").state;
    state.wait(kForEver);
    if (state.error) std::rethrow_exception(state.error);
  });
}

tenon_status TENON_CALL tenon_task_progress(const tenon_task* task, tenon_progress* out_progress, tenon_error** error) {
  return api_call(error, [&] {
    const std::lock_guard lock(required(task, "the task").state->mutex);
    write_result(out_progress, task->state->progress);
  });
}

tenon_status TENON_CALL tenon_task_pollable_handle(const tenon_task* task, intptr_t* out_handle, tenon_error** error) {
  return api_call(error, [&] {
    TaskState& state = *required(task, "the task").state;
    const std::lock_guard lock(state.mutex);
    if (!state.signal) state.signal.emplace().set(state.has_ended);
    required(out_handle, "the pointer for the result") = state.signal->handle();
  });
}

tenon_status TENON_CALL tenon_cancel_create(tenon_cancel** out_cancel, tenon_error** error) {
  return api_create(out_cancel, error, [] { return std::make_unique<tenon_cancel>(); });
}

void TENON_CALL tenon_cancel_request(tenon_cancel* cancel) {
  if (cancel != nullptr) cancel->requested = true;
}

TENON_DEFINE_COUNTING(tenon_task)
TENON_DEFINE_COUNTING(tenon_cancel)
