#include "device.hpp"

#include "commands.hpp"
#include "memory.hpp"

namespace tenon::opencl {
namespace {

cl_context create_context(const PhysicalDevice& physical) {
  if (physical.lent != nullptr) {
    TENON_CHECK(clRetainContext, physical.lent_context);
    return physical.lent_context;
  }
  const KeptSignals kept;
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(physical.platform), 0};
  return TENON_CREATE(clCreateContext, properties.data(), 1, &physical.handle, nullptr, nullptr);
}

cl_command_queue create_queue(const PhysicalDevice& physical, cl_context context) {
  if (physical.lent == nullptr) return TENON_CREATE(clCreateCommandQueue, context, physical.handle, 0);
  TENON_CHECK(clRetainCommandQueue, physical.lent_queue);
  return physical.lent_queue;
}

class Device final : public gpu::Driver {
 public:
  Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory)
      : device_(physical.handle),
        unified_memory_(unified_memory),
        is_cpu_(physical.adapter.limits.is_cpu),
        context_(create_context(physical)),
        own_queue_(create_queue(physical, context_.get())),
        queue_{own_queue_.get(), physical.lent, context_.get()},
        programs_(context_.get(), physical, services) {}
  ~Device() override { clFinish(queue_.handle); }

  std::unique_ptr<gpu::Memory> allocate(uint64_t bytes, gpu::Use use) override {
    // PoCL would otherwise allocate at the first use, and abort if it couldn't.
    const bool shared = unified_memory_ && (use != gpu::Use::kDevice || is_cpu_);
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (shared ? CL_MEM_ALLOC_HOST_PTR : 0);
    return queue_.use([&] {
      return std::make_unique<Memory>(TENON_CREATE(clCreateBuffer, context_.get(), flags, bytes, nullptr), true);
    });
  }

  std::unique_ptr<gpu::Memory> borrow(const tenon_native_buffer& native) override {
    auto* const buffer =
        reinterpret_cast<cl_mem>(static_cast<uintptr_t>(native.handle));  // NOLINT(performance-no-int-to-ptr)
    size_t size = 0;
    void* context = nullptr;
    if (clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(size), &size, nullptr) != CL_SUCCESS ||
        clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(context), &context, nullptr) != CL_SUCCESS ||
        context != context_.get())
      sdk::invalid("the buffer is not of the lent context");
    if (native.offset > size || native.bytes > size - native.offset)
      sdk::invalid("the tensor needs ", native.bytes, " bytes from ", native.offset, " on, and the buffer has ", size);
    constexpr cl_mem_flags kRestrictions =
        CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    cl_mem_flags flags = 0;
    TENON_CHECK(clGetMemObjectInfo, buffer, CL_MEM_FLAGS, sizeof(flags), &flags, nullptr);
    TENON_CHECK(clRetainMemObject, buffer);
    // A kernel gets an offset in 32 bits.
    return std::make_unique<Memory>(buffer, (flags & kRestrictions) == 0 && native.offset <= UINT32_MAX);
  }

  bool needs_staging() const override { return false; }
  bool has_compiled(const gpu::Kernel& kernel) override { return programs_.find(kernel) != nullptr; }
  void compile(const gpu::Kernel& kernel) override {
    queue_.use([&] { programs_.build(kernel); });
  }
  bool can_time() const override { return true; }
  std::unique_ptr<gpu::Commands> create_commands() override { return make_commands(device_, queue_, programs_); }

 private:
  cl_device_id device_;
  bool unified_memory_;
  bool is_cpu_;
  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_command_queue, clReleaseCommandQueue> own_queue_;
  Queue queue_;
  Programs programs_;
};

}  // namespace

std::unique_ptr<gpu::Driver> open_driver(const PhysicalDevice& physical, sdk::Services services, bool unified_memory) {
  return std::make_unique<Device>(physical, services, unified_memory);
}

}  // namespace tenon::opencl
