// Starts, loads and runs in the background, while an event loop goes on drawing frames.
#include <poll.h>

#include <iostream>
#include <tenon/tenon.hpp>

// Stands for the app's event loop. With Qt, give the handle to a QSocketNotifier; with libuv, to a uv_poll_t.
template <class T>
T draw_frames_until(const tenon::Task<T>& task) {
  pollfd ended{static_cast<int>(task.pollable_handle()), POLLIN, 0};
  while (poll(&ended, 1, 16) != 1) {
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
