// The loader's functions that the plugin calls. One that isn't listed here fails to link.
#pragma once

#include <CL/cl.h>

#include "device/loader.hpp"

// clang-format off
#define TENON_OPENCL_FUNCTIONS(X) \
  X(clBuildProgram) \
  X(clCreateBuffer) \
  X(clCreateCommandQueue) \
  X(clCreateContext) \
  X(clCreateKernel) \
  X(clCreateProgramWithBinary) \
  X(clCreateProgramWithSource) \
  X(clEnqueueCopyBuffer) \
  X(clEnqueueMarkerWithWaitList) \
  X(clEnqueueNDRangeKernel) \
  X(clEnqueueReadBuffer) \
  X(clEnqueueWriteBuffer) \
  X(clFinish) \
  X(clFlush) \
  X(clGetCommandQueueInfo) \
  X(clGetDeviceIDs) \
  X(clGetDeviceInfo) \
  X(clGetEventInfo) \
  X(clGetEventProfilingInfo) \
  X(clGetKernelWorkGroupInfo) \
  X(clGetMemObjectInfo) \
  X(clGetPlatformIDs) \
  X(clGetPlatformInfo) \
  X(clGetProgramBuildInfo) \
  X(clGetProgramInfo) \
  X(clReleaseCommandQueue) \
  X(clReleaseContext) \
  X(clReleaseEvent) \
  X(clReleaseKernel) \
  X(clReleaseMemObject) \
  X(clReleaseProgram) \
  X(clRetainCommandQueue) \
  X(clRetainContext) \
  X(clRetainMemObject) \
  X(clSetKernelArg) \
  X(clWaitForEvents)
// clang-format on

namespace tenon::opencl {

gpu::AnyFunction find_function(const char* name);

TENON_OPENCL_FUNCTIONS(TENON_DEFER)

}  // namespace tenon::opencl
