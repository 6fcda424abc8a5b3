// Starts, loads and runs in the background, while an event loop goes on drawing frames.
#if defined(_WIN32)
#include <windows.h>
#else
#include <poll.h>
#endif

#include <iostream>
#include <tenon/tenon.hpp>

// With Qt, give the handle to a QSocketNotifier or a QWinEventNotifier.
bool is_ready(intptr_t handle, int timeout_ms) {
#if defined(_WIN32)
  return WaitForSingleObject(reinterpret_cast<HANDLE>(handle), timeout_ms) == WAIT_OBJECT_0;
#else
  pollfd entry{static_cast<int>(handle), POLLIN, 0};
  return poll(&entry, 1, timeout_ms) == 1;
#endif
}

// Stands for the app's event loop.
template <class T>
T draw_frames_until(const tenon::Task<T>& task) {
  while (!is_ready(task.pollable_handle(), 16)) {
    const tenon_progress progress = task.progress();
    std::cout << "A frame, at " << progress.done << " of " << progress.total << '\n';
    // A Cancel button calls task.cancel(). result() then throws an Error with TENON_CANCELLED.
  }
  return task.result();
}

int main() try {
  // A task may make any calls, so one can do all of the start-up.
  const tenon::Session session =
      draw_frames_until(tenon::start_task([] { return tenon::Session(tenon::Host(), tenon::Model("digits.onnx")); }));

  // A callback comes on the task's thread. Post from it to the UI's.
  const auto on_end = [](const tenon::Task<tenon::Outputs>& /*task*/) { /* QMetaObject::invokeMethod(...) */ };
  const tenon::Tensor images = tenon::Tensor::load("images.npy");
  const tenon::Outputs outputs = draw_frames_until(session.run_async({{"images", images}}, {}, {.on_end = on_end}));

  const std::span<float> chances = outputs[0].elements<float>().last(10);
  const auto digit = std::ranges::max_element(chances) - chances.begin();
  std::cout << "The last image is a " << digit << '\n';
  return digit == tenon::Tensor::load("labels.npy").elements<uint8_t>().back() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
