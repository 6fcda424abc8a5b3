// Lends Tenon the app's OpenCL context and queue, and runs a model from one of the app's buffers into another.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <iostream>
#include <tenon/tenon.hpp>

constexpr int64_t kCount = 1000;
constexpr size_t kBytes = kCount * sizeof(float);

void check(cl_int code) {
  if (code != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(code));
}

tenon::Model brighten() {
  const tenon::Scope op = tenon::Scope::graph();
  const tenon::Tensor doubled = op("Mul", {op.input("x", TENON_F32, {kCount}), tenon::Tensor::scalar(2.0F)});
  return op.build({{"y", op("Add", {doubled, tenon::Tensor::scalar(1.0F)})}});
}

void run_tenon(cl_context context, cl_command_queue queue, cl_mem source, cl_mem target) {
  tenon::Config config;
  config.lend_context("opencl", tenon_opencl_handles{.context = context, .queue = queue},
                      {.masked_features = "unified_memory"});
  const tenon::Host host(config);
  const tenon::Tensor x = host.borrow_buffer("opencl", TENON_F32, {kCount}, source, kBytes);
  std::array outputs{host.borrow_buffer("opencl", TENON_F32, {kCount}, target, kBytes)};
  const tenon::Session session(host, brighten(), {.backend = "opencl", .strict = true});
  session.run_into({{"x", x}}, outputs);
  std::cout << "Ran on " << x.device() << '\n';
}

int main() try {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_int code = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  check(code);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  check(code);
  std::array<cl_mem, 2> buffers{};
  for (cl_mem& buffer : buffers) {
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, kBytes, nullptr, &code);
    check(code);
  }

  // There is no need to wait for this: Tenon's work is queued behind it.
  const float grey = 0.25F;
  check(clEnqueueFillBuffer(queue, buffers[0], &grey, sizeof(grey), 0, kBytes, 0, nullptr, nullptr));
  run_tenon(context, queue, buffers[0], buffers[1]);
  std::vector<float> result(kCount);
  check(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, kBytes, result.data(), 0, nullptr, nullptr));

  for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return std::ranges::count(result, 1.5F) == kCount ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
