/* Preloaded into a process, this makes the files under BAD_DISK_FOLDER fail as BAD_DISK says: "read-only", "full", or a
 * number N, which lets half of the Nth write through and then sends the process SIGKILL. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tenon/abi/base.h"

/* NOLINTBEGIN(concurrency-mt-unsafe, readability-inconsistent-declaration-parameter-name) */
static int is_bad(const char* path) { return strstr(path, getenv("BAD_DISK_FOLDER")) == path; }
static int is_mode(const char* name) { return strcmp(getenv("BAD_DISK"), name) == 0; }

static int fail_with(int code) {
  errno = code;
  return -1;
}

TENON_EXPORT int mkdir(const char* path, mode_t mode) {
  if (is_bad(path) && is_mode("read-only") && access(path, F_OK) != 0) return fail_with(EROFS);
  return (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

TENON_EXPORT int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if ((flags & O_ACCMODE) != O_RDONLY && is_bad(path) && is_mode("read-only")) return fail_with(EROFS);
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

TENON_EXPORT ssize_t write(int file, const void* data, size_t bytes) {
  static atomic_long writes;
  char link[32];
  char path[4096] = "";
  (void)snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) > 0 && is_bad(path)) {
    if (is_mode("full")) return fail_with(ENOSPC);
    if (++writes == strtol(getenv("BAD_DISK"), NULL, 10)) {
      syscall(SYS_write, file, data, bytes / 2);
      kill(getpid(), SIGKILL);
    }
  }
  return syscall(SYS_write, file, data, bytes);
}
/* NOLINTEND(concurrency-mt-unsafe, readability-inconsistent-declaration-parameter-name) */
