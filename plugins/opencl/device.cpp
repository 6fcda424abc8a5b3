// One in-order queue serves the device, so no dispatch needs a barrier.
#include "device.hpp"

#include <utility>

#include "programs.hpp"
#include "queue.hpp"

namespace tenon::opencl {
namespace {

// Mapping is free where memory is unified, and elsewhere has the driver stage through its own pinned memory.
class Memory final : public gpu::Memory {
 public:
  Memory(cl_context context, Queue queue, uint64_t bytes, cl_mem_flags flags)
      : queue_(queue), buffer_(TENON_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | flags, bytes, nullptr)) {}

  // Takes a reference to the app's.
  Memory(Queue queue, cl_mem lent) : queue_(queue) {
    TENON_CHECK(clRetainMemObject, lent);
    buffer_.reset(lent);
  }

  static cl_mem of(const gpu::Region& region) { return static_cast<Memory*>(region.memory)->get(); }

  cl_mem get() const { return buffer_.get(); }

  void write(uint64_t offset, uint64_t bytes, const std::function<void(std::byte*)>& fill) override {
    queue_.use([&] { with_mapping(CL_MAP_WRITE_INVALIDATE_REGION, offset, bytes, fill); });
  }
  void read(uint64_t bytes, const std::function<void(const std::byte*)>& take) override {
    queue_.use([&] { with_mapping(CL_MAP_READ, 0, bytes, take); });
  }

 private:
  template <class Body>
  void with_mapping(cl_map_flags access, uint64_t offset, uint64_t bytes, const Body& body) {
    cl_event mapping = nullptr;
    void* mapped = nullptr;
    {
      const gpu::QueueLock lock(queue_.lent);
      mapped =
          TENON_CREATE(clEnqueueMapBuffer, queue_.handle, get(), CL_FALSE, access, offset, bytes, 0, nullptr, &mapping);
    }
    const auto unmap = [&] {
      const gpu::QueueLock lock(queue_.lent);
      return clEnqueueUnmapMemObject(queue_.handle, get(), mapped, 0, nullptr, nullptr);
    };
    try {
      wait_for(Event(mapping));
      body(static_cast<std::byte*>(mapped));
    } catch (...) {
      unmap();
      throw;
    }
    check(unmap(), "clEnqueueUnmapMemObject");
  }

  Queue queue_;
  Owned<cl_mem, clReleaseMemObject> buffer_;
};

// Each dispatch has a kernel object of its own, whose arguments are set once.
class Commands final : public gpu::Commands {
 public:
  Commands(cl_device_id device, Queue queue, Programs& programs)
      : device_(device), queue_(queue), programs_(programs) {}

  void record(const gpu::Script& script) override {
    starts_ = {0};
    is_timed_ = script.is_timed;
    if (is_timed_ && !timed_queue_)
      timed_queue_.reset(TENON_CREATE(clCreateCommandQueue, queue_.context, device_, CL_QUEUE_PROFILING_ENABLE));
    for (const std::span<const gpu::Dispatch> submission : script.submissions) {
      calls_.resize(std::max(calls_.size(), starts_.back() + submission.size()));
      for (size_t i = 0; i < submission.size(); ++i)
        queue_.use([&] { set_up(calls_[starts_.back() + i], submission[i]); });
      starts_.push_back(starts_.back() + submission.size());
    }
  }

  void run(size_t submission, std::span<const gpu::Copy> before, std::span<const gpu::Copy> after) override {
    queue_.use([&] { submit(submission, before, after); });
  }

  bool can_time() const override { return true; }

  std::vector<double> times(size_t /*submission*/) override {
    const auto nanoseconds = [](const Event& event, cl_profiling_info which) {
      cl_ulong time = 0;
      TENON_CHECK(clGetEventProfilingInfo, event.get(), which, sizeof(time), &time, nullptr);
      return time;
    };
    std::vector<double> seconds;
    for (const Event& event : std::exchange(timed_events_, {})) {
      const cl_ulong start = nanoseconds(event, CL_PROFILING_COMMAND_START);
      seconds.push_back(static_cast<double>(std::max(nanoseconds(event, CL_PROFILING_COMMAND_END), start) - start) *
                        1e-9);
    }
    return seconds;
  }

 private:
  void submit(size_t submission, std::span<const gpu::Copy> before, std::span<const gpu::Copy> after) {
    cl_command_queue queue = is_timed_ ? timed_queue_.get() : queue_.handle;
    cl_event last = nullptr;
    size_t left = before.size() + starts_[submission + 1] - starts_[submission] + after.size();
    const auto event = [&] { return --left == 0 ? &last : nullptr; };
    const auto copy = [&](const gpu::Copy& each) {
      TENON_CHECK(clEnqueueCopyBuffer, queue, Memory::of(each.from), Memory::of(each.to), each.from.offset,
                  each.to.offset, each.from.bytes, 0, nullptr, is_timed_ ? nullptr : event());
    };
    timed_events_.clear();
    {
      const gpu::QueueLock lock(queue_.lent);
      if (is_timed_) TENON_CHECK(clFinish, queue_.handle);
      std::ranges::for_each(before, copy);
      for (size_t i = starts_[submission]; i < starts_[submission + 1]; ++i) {
        const Call& call = calls_[i];
        cl_event own = nullptr;
        TENON_CHECK(clEnqueueNDRangeKernel, queue, call.kernel.get(), 1, nullptr, &call.global, &call.local, 0, nullptr,
                    is_timed_ ? &own : event());
        if (own != nullptr) timed_events_.emplace_back(own);
      }
      std::ranges::for_each(after, copy);
      if (is_timed_) TENON_CHECK(clEnqueueMarkerWithWaitList, queue, 0, nullptr, &last);
    }
    if (last != nullptr) wait_for(Event(last));
  }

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
      cl_mem buffer = Memory::of(region);
      TENON_CHECK(clSetKernelArg, call.kernel.get(), i, sizeof(cl_mem), &buffer);
      offsets.at(i) = static_cast<cl_uint>(region.offset / 4);
    }
    TENON_CHECK(clSetKernelArg, call.kernel.get(), gpu::kBindings, sizeof(offsets), offsets.data());
  }

  cl_device_id device_;
  Queue queue_;
  Programs& programs_;
  std::vector<Call> calls_;
  std::vector<size_t> starts_;  // of each submission, and the end of the last

  // Timestamps cost some drivers time on every command, so only a profile gets a queue that has them.
  bool is_timed_ = false;
  Owned<cl_command_queue, clReleaseCommandQueue> timed_queue_;
  std::vector<Event> timed_events_;
};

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
    return queue_.use(
        [&] { return std::make_unique<Memory>(context_.get(), queue_, bytes, shared ? CL_MEM_ALLOC_HOST_PTR : 0); });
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
    return std::make_unique<Memory>(queue_, buffer);
  }

  std::unique_ptr<gpu::Commands> create_commands() override {
    return std::make_unique<Commands>(device_, queue_, programs_);
  }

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
