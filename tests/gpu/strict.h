/* What the two strict drivers share. Define LOADER first. */
#ifndef TENON_TESTS_STRICT_H
#define TENON_TESTS_STRICT_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "tenon/abi/base.h"

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(dlopen(LOADER, RTLD_NOW), #name))
#define REQUIRE(fact) require(fact, #fact)

static inline void require(int holds, const char* fact) {
  if (holds) return;
  (void)fprintf(stderr, "the strict driver requires %s\n", fact);
  abort();
}

static inline int is_secret(void) { return getenv("STRICT_IN_SECRET") != NULL; } /* NOLINT(concurrency-mt-unsafe) */

#endif
