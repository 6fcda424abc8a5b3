/* Stand-ins for a Windows machine's drivers, of which Wine has none. Each macro makes one DLL. */
#include <string.h>
#include <windows.h>

static void crash(void) { TerminateProcess(GetCurrentProcess(), EXCEPTION_ACCESS_VIOLATION); }

#if defined(CRASHING_OPENCL)
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  crash();
  return TRUE;
}

#elif defined(SOUND_OPENCL)
/* It lists one device, and can do no more. */
#include <CL/cl_icd.h>

static cl_icd_dispatch table;
static const cl_icd_dispatch* object = &table;

static cl_int give(const char* text, size_t room, void* value, size_t* size) {
  if (size != NULL) *size = strlen(text) + 1;
  if (value != NULL) strncpy(value, text, room);
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_uint name, size_t room, void* value, size_t* size) {
  return give("Sound", room, value, size);
}

static cl_int device_info(cl_device_id device, cl_uint name, size_t room, void* value, size_t* size) {
  return name == CL_DEVICE_NAME ? give("Sound Graphics", room, value, size) : CL_INVALID_VALUE;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* out,
                           cl_uint* count) {
  if (count != NULL) *count = 1;
  if (out != NULL) *out = (cl_device_id)&object;
  return CL_SUCCESS;
}

static cl_int list_platforms(cl_uint room, cl_platform_id* out, cl_uint* count) {
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceInfo = device_info;
  table.clGetDeviceIDs = list_devices;
  return list_devices(NULL, 0, room, (cl_device_id*)out, count);
}

__declspec(dllexport) void* clGetExtensionFunctionAddress(const char* name) {
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? list_platforms : NULL;
}

#elif defined(VULKAN_LOADER)
/* Wine's own loader reads no manifests. This one forwards to it, and crashes unless it is told to open only sound.json.
 */
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  char files[MAX_PATH] = "";
  GetEnvironmentVariableA("VK_DRIVER_FILES", files, MAX_PATH);
  if (strstr(files, "sound.json") == NULL || strchr(files, ';') != NULL) crash();
  return TRUE;
}
#endif
