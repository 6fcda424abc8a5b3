#include "commands.hpp"

#include <utility>

#include "memory.hpp"

namespace tenon::opencl {
namespace {

// Each dispatch has a kernel object of its own, whose arguments are set once.
class Commands final : public gpu::Commands {
 public:
  Commands(cl_device_id device, const Queue& queue, Programs& programs)
      : device_(device), queue_(queue), programs_(programs) {}

  void record(std::span<const gpu::Submission> submissions, bool is_timed) override {
    is_timed_ = is_timed;
    if (is_timed_ && !timed_queue_)
      timed_queue_.reset(TENON_CREATE(clCreateCommandQueue, queue_.context, device_, CL_QUEUE_PROFILING_ENABLE));
    batches_.clear();
    size_t next = 0;
    for (const auto& [before, dispatches, after] : submissions) {
      batches_.push_back(
          {{before.begin(), before.end()}, next, next + dispatches.size(), {after.begin(), after.end()}});
      calls_.resize(std::max(calls_.size(), next + dispatches.size()));
      for (const gpu::Dispatch& dispatch : dispatches) queue_.use([&] { set_up(calls_[next++], dispatch); });
    }
  }

  void submit(size_t submission, std::span<const gpu::HostCopy> uploads,
              std::span<const gpu::HostCopy> downloads) override {
    queue_.use([&] {
      const gpu::QueueLock lock(queue_.lent);
      enqueue(batches_[submission], uploads, downloads, flight_of(submission));
    });
  }

  void wait(size_t submission) override {
    queue_.use([&] { wait_for(std::exchange(flight_of(submission).end, {})); });
  }

  // A submission that failed halfway has no event to wait for.
  void drain() noexcept override {
    const gpu::QueueLock lock(queue_.lent);
    clFinish(queue());
  }

  std::vector<double> times(size_t submission) override {
    const auto nanoseconds = [](const Event& event, cl_profiling_info which) {
      cl_ulong time = 0;
      TENON_CHECK(clGetEventProfilingInfo, event.get(), which, sizeof(time), &time, nullptr);
      return time;
    };
    std::vector<double> seconds;
    for (const Event& event : std::exchange(flight_of(submission).timed, {})) {
      const cl_ulong start = nanoseconds(event, CL_PROFILING_COMMAND_START);
      seconds.push_back(static_cast<double>(std::max(nanoseconds(event, CL_PROFILING_COMMAND_END), start) - start) *
                        1e-9);
    }
    return seconds;
  }

 private:
  struct Call {
    cl_program program = nullptr;
    Owned<cl_kernel, clReleaseKernel> kernel;
    size_t global = 0;
    size_t local = 0;
  };

  struct Batch {
    std::vector<gpu::Copy> before;
    size_t first_call;
    size_t end_call;
    std::vector<gpu::Copy> after;
  };

  struct Flight {
    Event end;
    std::vector<Event> timed;
  };

  Flight& flight_of(size_t submission) { return flights_.at(submission % flights_.size()); }
  cl_command_queue queue() const { return is_timed_ ? timed_queue_.get() : queue_.handle; }

  void enqueue(const Batch& batch, std::span<const gpu::HostCopy> uploads, std::span<const gpu::HostCopy> downloads,
               Flight& flight) const {
    // The last command's own event tells of its failure, which a marker's might not.
    size_t left = uploads.size() + batch.before.size() + batch.end_call - batch.first_call + batch.after.size() +
                  downloads.size();
    cl_event last = nullptr;
    const auto event = [&] { return --left == 0 && !is_timed_ ? &last : nullptr; };
    const auto copy = [&](const gpu::Copy& each) {
      TENON_CHECK(clEnqueueCopyBuffer, queue(), Memory::of(each.from), Memory::of(each.to), each.from.offset,
                  each.to.offset, each.from.bytes, 0, nullptr, event());
    };
    flight.timed.clear();
    if (is_timed_) TENON_CHECK(clFinish, queue_.handle);
    for (const auto& [region, host] : uploads)
      TENON_CHECK(clEnqueueWriteBuffer, queue(), Memory::of(region), CL_FALSE, region.offset, region.bytes, host, 0,
                  nullptr, event());
    std::ranges::for_each(batch.before, copy);
    for (size_t i = batch.first_call; i < batch.end_call; ++i) {
      const Call& call = calls_[i];
      cl_event own = nullptr;
      TENON_CHECK(clEnqueueNDRangeKernel, queue(), call.kernel.get(), 1, nullptr, &call.global, &call.local, 0, nullptr,
                  is_timed_ ? &own : event());
      if (own != nullptr) flight.timed.emplace_back(own);
    }
    std::ranges::for_each(batch.after, copy);
    for (const auto& [region, host] : downloads)
      TENON_CHECK(clEnqueueReadBuffer, queue(), Memory::of(region), CL_FALSE, region.offset, region.bytes, host, 0,
                  nullptr, event());
    if (last == nullptr) TENON_CHECK(clEnqueueMarkerWithWaitList, queue(), 0, nullptr, &last);
    flight.end.reset(last);
    TENON_CHECK(clFlush, queue());
  }

  void set_up(Call& call, const gpu::Dispatch& dispatch) {
    call.local = static_cast<size_t>(dispatch.kernel->group_size());
    call.global = call.local * dispatch.groups;
    if (cl_program program = programs_.find(*dispatch.kernel); program != call.program) {
      call.program = nullptr;
      call.kernel.reset(TENON_CREATE(clCreateKernel, program, "run"));
      size_t most = 0;
      TENON_CHECK(clGetKernelWorkGroupInfo, call.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof(most), &most,
                  nullptr);
      if (most < call.local) sdk::unsupported(dispatch.kernel->variant, " needs more registers than the device has");
      call.program = program;
    }
    cl_uint index = 0;
    const auto set = [&](const auto& value) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle
      TENON_CHECK(clSetKernelArg, call.kernel.get(), index++, sizeof(value),
                  &value);  // NOLINT(bugprone-sizeof-expression)
    };
    for (const gpu::Binding& binding : dispatch.bindings) {
      set(Memory::of(binding.region));
      set(static_cast<cl_uint>(binding.region.offset / 4));
    }
    set(cl_int2{{dispatch.first_group, dispatch.node}});
  }

  cl_device_id device_;
  Queue queue_;
  Programs& programs_;
  std::vector<Call> calls_;
  std::vector<Batch> batches_;
  std::array<Flight, gpu::kMostUnderWay> flights_;

  // Timestamps cost some drivers time on every command, so only a profile gets a queue that has them.
  bool is_timed_ = false;
  Owned<cl_command_queue, clReleaseCommandQueue> timed_queue_;
};

}  // namespace

std::unique_ptr<gpu::Commands> make_commands(cl_device_id device, const Queue& queue, Programs& programs) {
  return std::make_unique<Commands>(device, queue, programs);
}

}  // namespace tenon::opencl
