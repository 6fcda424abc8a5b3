/* What the plugin ABI and the app API share: status codes, element types and shapes.
 *
 * Rules for every header in this folder:
 * - Text is UTF-8 and ends in NUL.
 * - A struct that starts with `struct_size` only ever grows at its end. Its writer sets the size; its reader treats a
 *   field beyond that size as zero. Lists of such structs are lists of pointers, so growth never changes a stride.
 * - A struct marked "frozen" is a plain value that lives in arrays, and will never change.
 * - Whoever allocates frees. No call throws, aborts, exits or prints. */
#ifndef TENON_ABI_BASE_H
#define TENON_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define TENON_CALL __cdecl
#define TENON_EXPORT __declspec(dllexport)
#else
#define TENON_CALL
#define TENON_EXPORT __attribute__((visibility("default")))
#endif

/* The result of a fallible call. Treat a code that you don't know as TENON_FAILED. */
typedef int32_t tenon_status;
enum {
  TENON_OK = 0,
  TENON_FAILED = 1,        /* none of the causes below */
  TENON_INVALID = 2,       /* the input is wrong, and would be wrong on any device */
  TENON_UNSUPPORTED = 3,   /* the input is legal, but this device or this version can't handle it */
  TENON_OUT_OF_MEMORY = 4, /* host or device memory */
  TENON_DEVICE_LOST = 5,   /* everything on the device is gone; only release calls may follow */
  TENON_CANCELLED = 6,
  TENON_NOT_FOUND = 7, /* a file, a cache entry, a driver */
  TENON_IO_ERROR = 8,
  TENON_DATA_LOST = 9,   /* a tensor was on a device that has been lost */
  TENON_OVER_BUDGET = 10 /* the work needs more memory than the app allows */
};

/* An element type, numbered as in ONNX. Elements are in the machine's byte order; a bool is one byte, 0 or 1.
 * An element of under 8 bits takes a byte too, and lies in its low bits. Memory is aligned for a type
 * when its address is a multiple of an element's size, or of 8 if that is less. */
typedef int32_t tenon_dtype;
enum {
  TENON_DTYPE_NONE = 0,
  TENON_F32 = 1,
  TENON_U8 = 2,
  TENON_I8 = 3,
  TENON_U16 = 4,
  TENON_I16 = 5,
  TENON_I32 = 6,
  TENON_I64 = 7,
  TENON_STRING = 8, /* a tenon_string */
  TENON_BOOL = 9,
  TENON_F16 = 10,
  TENON_F64 = 11,
  TENON_U32 = 12,
  TENON_U64 = 13,
  TENON_C64 = 14, /* two f32, the real part first */
  TENON_C128 = 15,
  TENON_BF16 = 16,
  TENON_F8E4M3FN = 17,
  TENON_F8E4M3FNUZ = 18,
  TENON_F8E5M2 = 19,
  TENON_F8E5M2FNUZ = 20,
  TENON_U4 = 21,
  TENON_I4 = 22,
  TENON_F4E2M1 = 23,
  TENON_F8E8M0 = 24,
  TENON_U2 = 25,
  TENON_I2 = 26
};

/* Frozen. An element of a string tensor. Its text has no NUL at the end, and may not be valid UTF-8. `data` may be NULL
 * when `bytes` is 0. The text lives as long as the tensor, so an op may copy the element alone. */
typedef struct tenon_string {
  const char* data;
  size_t bytes;
} tenon_string;

/* A rank or a dimension that is not known yet. */
#define TENON_UNKNOWN (-1)

/* Frozen. `dims` has `rank` entries, and may be NULL when there are none. A dimension may be zero. */
typedef struct tenon_shape {
  int64_t rank;
  const int64_t* dims;
} tenon_shape;

/* Frozen. A fact or an option. Numbers travel as decimal text, and lists as words separated by spaces. */
typedef struct tenon_pair {
  const char* name;
  const char* value;
} tenon_pair;

typedef int32_t tenon_log_level;
enum { TENON_LOG_DEBUG = 0, TENON_LOG_INFO = 1, TENON_LOG_WARNING = 2, TENON_LOG_ERROR = 3 };

#endif
