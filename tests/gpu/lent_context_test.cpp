// The app's own GPU context and buffers.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstring>

#include "gpu/gpu_config.hpp"
#include "vulkan_renderer.hpp"

namespace tenon::test {
namespace {

constexpr size_t kBytes = 64;
using Bytes = std::array<uint8_t, kBytes>;

// One buffer, on a device of either API.
class App {
 public:
  explicit App(std::string backend) : backend_(std::move(backend)) {
    if (is_vulkan()) {
      vulkan_.open();
      vulkan_.allocate(kBytes);
      return;
    }
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue_ = clCreateCommandQueue(context_, device, 0, nullptr);
    buffer_ = clCreateBuffer(context_, CL_MEM_READ_WRITE, kBytes, nullptr, nullptr);
  }
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  ~App() {
    EXPECT_TRUE(soon([&] { return loans == 0; }));
    if (is_vulkan()) {
      vulkan_.close();
      return;
    }
    clReleaseMemObject(buffer_);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  Host lend(const std::string& masked = "", bool has_queue = true) {
    ++loans;
    const LendingOptions options{.masked_features = masked,
                                 .lock = [this] { queue_mutex.lock(), ++locks; },
                                 .unlock = [this] { queue_mutex.unlock(); },
                                 .release = [this] { --loans; }};
    const tenon_vulkan_handles vulkan{
        0, vulkan_.family, vulkan_.instance, vulkan_.physical, vulkan_.device, has_queue ? vulkan_.queue : nullptr};
    const tenon_opencl_handles opencl{0, context_, has_queue ? queue_ : nullptr};
    Config config = gpu_config(backend_);
    return Host(is_vulkan() ? config.lend_context(backend_, vulkan, options)
                            : config.lend_context(backend_, opencl, options));
  }

  Tensor part(const Host& host, tenon_dtype dtype, int64_t count, uint64_t offset, uint64_t bytes) const {
    return is_vulkan() ? host.borrow_buffer(backend_, dtype, {count}, vulkan_.buffer, bytes, offset)
                       : host.borrow_buffer(backend_, dtype, {count}, buffer_, bytes, offset);
  }

  void write(const Bytes& bytes) const {
    if (is_vulkan()) std::memcpy(vulkan_.mapped, bytes.data(), kBytes);
    if (!is_vulkan()) clEnqueueWriteBuffer(queue_, buffer_, CL_TRUE, 0, kBytes, bytes.data(), 0, nullptr, nullptr);
  }

  Bytes read() const {
    Bytes bytes{};
    if (is_vulkan()) std::memcpy(bytes.data(), vulkan_.mapped, kBytes);
    if (!is_vulkan()) clEnqueueReadBuffer(queue_, buffer_, CL_TRUE, 0, kBytes, bytes.data(), 0, nullptr, nullptr);
    return bytes;
  }

  std::mutex queue_mutex;
  std::atomic<int> locks = 0;
  std::atomic<int> loans = 0;

 private:
  bool is_vulkan() const { return backend_ == "vulkan"; }

  std::string backend_;
  Renderer vulkan_;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_mem buffer_ = nullptr;
};

class LentContext : public testing::TestWithParam<std::string> {
 protected:
  std::string about_device(const Host& host, bool wants_reason) const {
    for (const tenon_device_report& device : host.devices()) {
      if (device.backend == backend) return wants_reason ? device.reason : fact(device, "features");
    }
    return "there is none";
  }

  const std::string backend = GetParam();
  App app{backend};
};

TEST_P(LentContext, WritesNoByteOutsideAnOutput) {
  for (const char* masked : {"", "unified_memory"}) {
    Bytes bytes{};
    for (size_t i = 0; i < kBytes; ++i) bytes[i] = static_cast<uint8_t>(i);
    app.write(bytes);
    const Host host = app.lend(masked);
    const Tensor x = app.part(host, TENON_U8, 5, 3, 5);
    std::array y{app.part(host, TENON_U8, 5, 41, 20)};
    Scope::eager(host, {backend, true}).apply_into("Mul", {x, x}, y);
    std::ranges::copy(std::array<uint8_t, 5>{9, 16, 25, 36, 49}, bytes.begin() + 41);
    EXPECT_EQ(app.read(), bytes);
    EXPECT_EQ(host.memory_use("host").peak_bytes, 0U);
  }
}

TEST_P(LentContext, AModelOnAnotherDeviceMayUseTheBuffers) {
  const Host host = app.lend();
  const Tensor x = app.part(host, TENON_F32, 2, 0, 8);
  floats({1, 2}).copy_to(x);
  std::array y{app.part(host, TENON_F32, 2, 8, 8)};
  Session(host, unary_model("Neg"), {"cpu", true}).run_into({{"x", x}}, y);
  EXPECT_THAT((std::bit_cast<std::array<float, kBytes / 4>>(app.read()))[3], -2);
}

TEST_P(LentContext, NothingIsSubmittedWhileTheAppHoldsTheLock) {
  const Host host = app.lend();
  const Session session(host, unary_model("Neg"), {backend, true});
  session.run({{"x", floats({1})}});
  const int before = app.locks;
  std::unique_lock held(app.queue_mutex);
  const Task<Outputs> task = session.run_async({{"x", floats({3})}});
  EXPECT_FALSE(task.wait(200));
  held.unlock();
  EXPECT_THAT(values_of(task.result()[0]), ElementsAre(-3));
  EXPECT_GT(app.locks, before);
}

TEST_P(LentContext, FeaturesMayBeMasked) {
  EXPECT_THAT(about_device(app.lend(), false), HasSubstr("unified_memory"));
  EXPECT_THAT(about_device(app.lend("unified_memory"), false), testing::Not(HasSubstr("unified_memory")));
}

TEST_P(LentContext, BadInputIsNamed) {
  EXPECT_THAT(about_device(app.lend("", false), true), HasSubstr("queue"));
  const Host host = app.lend();
  EXPECT_THAT(error_of([&] { app.part(host, TENON_F32, 3, 0, 11); }), HasSubstr("12"));
  EXPECT_THAT(error_of([&] { host.borrow_buffer(backend, TENON_F32, {1}, uint64_t{0}, 4); }), HasSubstr("NULL"));
  EXPECT_THAT(error_of([&] { app.part(Host(gpu_config(backend)), TENON_F32, 1, 0, 4); }), HasSubstr("lent"));
  EXPECT_EQ(status_of([&] { app.part(host, TENON_F32, 1, 0, 4).bytes(); }), TENON_INVALID);
}

INSTANTIATE_TEST_SUITE_P(Gpu, LentContext, testing::Values("vulkan", "opencl"),
                         [](const auto& each) { return each.param + "_"; });

}  // namespace
}  // namespace tenon::test
