#include "queue.hpp"

namespace tenon::opencl {

// A driver that allocates at first use reports its failure in the event.
void wait_for(const Event& event) {
  cl_event handle = event.get();
  cl_int result = clWaitForEvents(1, &handle);
  if (cl_int own = 0;
      result == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
      clGetEventInfo(handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(own), &own, nullptr) == CL_SUCCESS && own < 0)
    result = own;
  check(result, "clWaitForEvents");
}

// One item of a kernel that does nothing needs no memory on the device.
bool Queue::is_dead() const {
  const auto try_work = [&] {
    const KeptSignals kept;
    const char* source = "kernel void nothing() {}";
    const Owned<cl_program, clReleaseProgram> program(
        TENON_CREATE(clCreateProgramWithSource, context, 1, &source, nullptr));
    TENON_CHECK(clBuildProgram, program.get(), 0, nullptr, "", nullptr, nullptr);
    const Owned<cl_kernel, clReleaseKernel> kernel(TENON_CREATE(clCreateKernel, program.get(), "nothing"));
    const size_t one = 1;
    cl_event done = nullptr;
    {
      const gpu::QueueLock lock(lent);
      TENON_CHECK(clEnqueueNDRangeKernel, handle, kernel.get(), 1, nullptr, &one, &one, 0, nullptr, &done);
    }
    wait_for(Event(done));
  };
  try {
    try_work();
    return false;
  } catch (const OutOfResources&) {
    return true;
  } catch (const sdk::Error& error) {
    return error.status() == TENON_DEVICE_LOST;
  }
}

}  // namespace tenon::opencl
