/* Preloaded into a process, this plants a fault in each GPU plugin, to prove that the checkers would notice one. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tenon/abi/base.h"

/* No barrier is ever recorded. */
TENON_EXPORT void vkCmdPipelineBarrier(void) {}

/* Each kernel writes its result too far on: by a megaword, or with SABOTAGE_SLIGHTLY set by four words. */
TENON_EXPORT int32_t clSetKernelArg(void* kernel, uint32_t index, size_t size, const void* value) {
  int32_t (*real)(void*, uint32_t, size_t, const void*) = NULL;
  uint32_t offsets[8];
  *(void**)&real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clSetKernelArg");
  if (size != sizeof offsets) return real(kernel, index, size, value);
  memcpy(offsets, value, size);
  offsets[5] += getenv("SABOTAGE_SLIGHTLY") != NULL ? 4 : 1U << 20; /* NOLINT(concurrency-mt-unsafe) */
  return real(kernel, index, size, offsets);
}
