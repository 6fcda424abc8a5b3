// Lends Tenon the app's Vulkan device and queue, and runs a model from one part of the app's buffer into another.
#include <iostream>
#include <semaphore>
#include <tenon/tenon.hpp>

#include "vulkan_renderer.hpp"

constexpr int64_t kCount = 1000;
constexpr size_t kBytes = kCount * sizeof(float);

tenon::Model brighten() {
  const tenon::Scope op = tenon::Scope::graph();
  const tenon::Tensor doubled = op("Mul", {op.input("x", TENON_F32, {kCount}), tenon::Tensor::scalar(2.0F)});
  return op.build({{"y", op("Add", {doubled, tenon::Tensor::scalar(1.0F)})}});
}

void run_tenon(Renderer& app, std::binary_semaphore& given_back) {
  tenon::Config config;
  config.lend_context("vulkan", tenon_vulkan_handles{0, app.family, app.instance, app.physical, app.device, app.queue},
                      {.enabled_features = "",  // such as "cooperative_matrix", if the device was made with it
                       .lock = [&] { app.queue_mutex.lock(); },
                       .unlock = [&] { app.queue_mutex.unlock(); },
                       .release = [&] { given_back.release(); }});
  const tenon::Host host(config);
  const tenon::Tensor x = host.borrow_buffer("vulkan", TENON_F32, {kCount}, app.buffer, kBytes);
  std::array outputs{host.borrow_buffer("vulkan", TENON_F32, {kCount}, app.buffer, kBytes, /*offset=*/kBytes)};
  const tenon::Session session(host, brighten(), {.backend = "vulkan", .strict = true});
  session.run_into({{"x", x}}, outputs);
  std::cout << "Ran on " << x.device() << '\n';
}

int main() try {
  Renderer app;
  app.open();
  app.allocate(2 * kBytes);
  std::fill_n(app.mapped, kCount, 0.25F);

  std::binary_semaphore given_back(0);
  run_tenon(app, given_back);
  const bool is_right = std::count(app.mapped + kCount, app.mapped + 2 * kCount, 1.5F) == kCount;

  given_back.acquire();  // Tenon has destroyed all that it made on the device
  app.close();
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
