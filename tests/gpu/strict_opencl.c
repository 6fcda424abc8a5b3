/* Preloaded into a process, this makes PoCL a small card: its memory is its own, its limits are low, and
 * it has subgroups of STRICT_SUBGROUP items. It flushes denormals, and its roots and powers are loose. It aborts where
 * a real driver could do anything. With STRICT_IN_SECRET set it reports PoCL's own limits and still enforces these. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

#define LOADER "libOpenCL.so.1"
#include "strict.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
enum { GROUP = 128, ALIGNMENT = 1024, ALLOCATION = 1 << 27 };

/* They go through the kernel's own shared array, `scratch`. */
static const char subgroups[] =
    "#define get_sub_group_id() ((uint)get_local_id(0) / SIZE)\n"
    "#define get_sub_group_local_id() ((uint)get_local_id(0) % SIZE)\n"
    "#define get_num_sub_groups() ((uint)get_local_size(0) / SIZE)\n"
    "#define sub_group_reduce_add(x) reduce(x, (__local float*)scratch, 1)\n"
    "#define sub_group_reduce_max(x) reduce(x, (__local float*)scratch, 0)\n"
    "static float reduce(float x, __local float* parts, int adds) {\n"
    "  parts[get_local_id(0)] = x;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  __local float* own = parts + get_sub_group_id() * SIZE;\n"
    "  x = own[0];\n"
    "  for (int i = 1; i < SIZE; ++i) x = adds ? x + own[i] : max(x, own[i]);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  return x;\n"
    "}\n";

static const char loose[] =
    "static float loose_sqrt(float x) { return sqrt(x) * 0.99999988f; }\n"
    "static float loose_pow(float x, float y) { return pow(x, y) * 0.9999995f; }\n"
    "#undef sqrt\n"
    "#undef pow\n"
    "#define sqrt loose_sqrt\n"
    "#define pow loose_pow\n";

TENON_EXPORT cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                                  const size_t* sizes, cl_int* error) {
  REQUIRE(count == 1 && sizes == NULL);
  const char* shared = strstr(texts[0], "#define SUBGROUPS") != NULL ? subgroups : "\n";
  /* NOLINTNEXTLINE(concurrency-mt-unsafe) */
  const char* all[] = {"#define SIZE ", getenv("STRICT_SUBGROUP"), "\n", shared, loose, texts[0]};
  return REAL(clCreateProgramWithSource)(context, 6, all, NULL, error);
}

TENON_EXPORT cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                   void(CL_CALLBACK* notify)(cl_program, void*), void* context) {
  char flushing[1024];
  REQUIRE(snprintf(flushing, sizeof flushing, "%s -cl-denorms-are-zero", options) < (int)sizeof flushing);
  return REAL(clBuildProgram)(program, count, devices, flushing, notify, context);
}

TENON_EXPORT cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* out, size_t* size) {
  static const char extensions[] = "cl_intel_subgroups";
  const cl_int result = REAL(clGetDeviceInfo)(device, name, room, out, size);
  if (result != CL_SUCCESS || out == NULL) return result;
  if (name == CL_DEVICE_TYPE) *(cl_device_type*)out = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool*)out = CL_FALSE;
  if (name == CL_DEVICE_EXTENSIONS) memcpy(out, extensions, sizeof extensions);
  if (is_secret()) return result;
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) *(size_t*)out = GROUP;
  if (name == CL_DEVICE_MEM_BASE_ADDR_ALIGN) *(cl_uint*)out = ALIGNMENT * 8;
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) *(cl_ulong*)out = ALLOCATION;
  return result;
}

TENON_EXPORT cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* error) {
  REQUIRE(bytes != 0 && bytes <= ALLOCATION);
  return REAL(clCreateBuffer)(context, flags, bytes, host, error);
}

TENON_EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                                           const size_t* global, const size_t* local, cl_uint count,
                                           const cl_event* after, cl_event* event) {
  REQUIRE(rank == 1 && *local <= GROUP && *global != 0 && *global % *local == 0);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, after, event);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
