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
TENON_EXPORT void* clCreateProgramWithSource(void* context, uint32_t count, const char** texts, const size_t* sizes,
                                             int32_t* error) {
  static const char moving[] = "#define MOVE_OUTPUT(slot, name) name##_words += ";
  void* (*real)(void*, uint32_t, const char**, const size_t*, int32_t*) = NULL;
  *(void**)&real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clCreateProgramWithSource");
  const char* found = strstr(texts[0], moving);
  if (found == NULL) return real(context, count, texts, sizes, error);
  const char* rest = found + strlen(moving);
  /* NOLINTNEXTLINE(concurrency-mt-unsafe) */
  const char* parts[] = {texts[0], getenv("SABOTAGE_SLIGHTLY") != NULL ? "4 + " : "(1 << 20) + ", rest};
  return real(context, 3, parts, (size_t[]){(size_t)(rest - texts[0]), strlen(parts[1]), strlen(rest)}, error);
}
