// One in-order queue serves the device, so no dispatch needs a barrier.
#include "device.hpp"

#include "programs.hpp"

namespace tenon::opencl {
namespace {

using Event = Owned<cl_event, clReleaseEvent>;

void wait_for(const Event& event) {
  cl_event handle = event.get();
  TENON_CHECK(clWaitForEvents, 1, &handle);
}

// Mapping is free where memory is unified, and elsewhere has the driver stage through its own pinned memory.
class Memory final : public gpu::Memory {
 public:
  Memory(cl_context context, cl_command_queue queue, uint64_t bytes, cl_mem_flags flags)
      : queue_(queue), buffer_(TENON_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | flags, bytes, nullptr)) {}

  cl_mem get() const { return buffer_.get(); }

  void write(uint64_t offset, uint64_t bytes, const std::function<void(std::byte*)>& fill) override {
    with_mapping(CL_MAP_WRITE_INVALIDATE_REGION, offset, bytes, fill);
  }
  void read(uint64_t bytes, const std::function<void(const std::byte*)>& take) override {
    with_mapping(CL_MAP_READ, 0, bytes, take);
  }

 private:
  template <class Body>
  void with_mapping(cl_map_flags access, uint64_t offset, uint64_t bytes, const Body& body) {
    void* mapped = TENON_CREATE(clEnqueueMapBuffer, queue_, get(), CL_TRUE, access, offset, bytes, 0, nullptr, nullptr);
    try {
      body(static_cast<std::byte*>(mapped));
    } catch (...) {
      clEnqueueUnmapMemObject(queue_, get(), mapped, 0, nullptr, nullptr);
      throw;
    }
    TENON_CHECK(clEnqueueUnmapMemObject, queue_, get(), mapped, 0, nullptr, nullptr);
  }

  cl_command_queue queue_;
  Owned<cl_mem, clReleaseMemObject> buffer_;
};

// Each dispatch has a kernel object of its own, whose arguments are set once.
class Commands final : public gpu::Commands {
 public:
  Commands(cl_device_id device, cl_command_queue queue, Programs& programs)
      : device_(device), queue_(queue), programs_(programs) {}

  void record(const gpu::Script& script) override {
    starts_ = {0};
    for (const std::span<const gpu::Dispatch> submission : script.submissions) {
      calls_.resize(std::max(calls_.size(), starts_.back() + submission.size()));
      for (size_t i = 0; i < submission.size(); ++i) set_up(calls_[starts_.back() + i], submission[i]);
      starts_.push_back(starts_.back() + submission.size());
    }
  }

  void run(size_t submission) override {
    cl_event last = nullptr;
    for (size_t i = starts_[submission], end = starts_[submission + 1]; i < end; ++i) {
      const Call& call = calls_[i];
      TENON_CHECK(clEnqueueNDRangeKernel, queue_, call.kernel.get(), 1, nullptr, &call.global, &call.local, 0, nullptr,
                  i + 1 == end ? &last : nullptr);
    }
    if (last != nullptr) wait_for(Event(last));
  }

 private:
  struct Call {
    cl_program program = nullptr;
    Owned<cl_kernel, clReleaseKernel> kernel;
    size_t global = 0;
    size_t local = 0;
  };

  void set_up(Call& call, const gpu::Dispatch& dispatch) {
    call.local = static_cast<size_t>(dispatch.kernel.variant->number("GROUP"));
    call.global = call.local * dispatch.groups;
    if (cl_program program = programs_.get(dispatch.kernel); program != call.program) {
      call.program = nullptr;
      call.kernel.reset(TENON_CREATE(clCreateKernel, program, "run"));
      size_t most = 0;
      TENON_CHECK(clGetKernelWorkGroupInfo, call.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof(most), &most,
                  nullptr);
      if (most < call.local)
        sdk::unsupported(dispatch.kernel.variant->name, " needs more registers than the device has");
      call.program = program;
    }
    std::array<cl_uint, 8> offsets{};
    for (cl_uint i = 0; i < gpu::kBindings; ++i) {
      const gpu::Region& region = dispatch.regions.at(i);
      cl_mem buffer = static_cast<Memory*>(region.memory)->get();
      TENON_CHECK(clSetKernelArg, call.kernel.get(), i, sizeof(cl_mem), &buffer);
      offsets.at(i) = static_cast<cl_uint>(region.offset / 4);
    }
    TENON_CHECK(clSetKernelArg, call.kernel.get(), gpu::kBindings, sizeof(offsets), offsets.data());
  }

  cl_device_id device_;
  cl_command_queue queue_;
  Programs& programs_;
  std::vector<Call> calls_;
  std::vector<size_t> starts_;  // of each submission, and the end of the last
};

cl_context create_context(const PhysicalDevice& physical) {
  const KeptSignals kept;
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(physical.platform), 0};
  return TENON_CREATE(clCreateContext, properties.data(), 1, &physical.handle, nullptr, nullptr);
}

class Device final : public gpu::Driver {
 public:
  Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory)
      : device_(physical.handle),
        unified_memory_(unified_memory),
        context_(create_context(physical)),
        queue_(TENON_CREATE(clCreateCommandQueue, context_.get(), device_, 0)),
        programs_(context_.get(), physical, services) {}
  ~Device() override { clFinish(queue_.get()); }

  std::unique_ptr<gpu::Memory> allocate(uint64_t bytes, gpu::Use use) override {
    const bool shared = unified_memory_ && use != gpu::Use::kDevice;
    return std::make_unique<Memory>(context_.get(), queue_.get(), bytes, shared ? CL_MEM_ALLOC_HOST_PTR : 0);
  }

  std::unique_ptr<gpu::Commands> create_commands() override {
    return std::make_unique<Commands>(device_, queue_.get(), programs_);
  }

 private:
  cl_device_id device_;
  bool unified_memory_;
  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_command_queue, clReleaseCommandQueue> queue_;
  Programs programs_;
};

}  // namespace

std::unique_ptr<gpu::Driver> open_driver(const PhysicalDevice& physical, sdk::Services services, bool unified_memory) {
  return std::make_unique<Device>(physical, services, unified_memory);
}

}  // namespace tenon::opencl
