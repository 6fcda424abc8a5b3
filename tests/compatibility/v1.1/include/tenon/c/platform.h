/* What Tenon asks of its surroundings, and an app may replace: a clock, text encodings, and fetching. */
#ifndef TENON_C_PLATFORM_H
#define TENON_C_PLATFORM_H

#include "tenon/c/base.h"

TENON_BEGIN_DECLARATIONS

/* ---- Fetching */

typedef int32_t tenon_credentials; /* who may get cookies and passwords, as on the web */
enum { TENON_CREDENTIALS_SAME_ORIGIN = 0, TENON_CREDENTIALS_OMIT = 1, TENON_CREDENTIALS_INCLUDE = 2 };

typedef struct tenon_request {
  uint32_t struct_size;
  tenon_credentials credentials;
  const char* url;
  const char* method; /* GET by default */
  const tenon_pair* headers;
  size_t header_count;
  const void* body;
  size_t body_bytes;
  int64_t timeout_ms; /* for the whole exchange; by default there is none */
} tenon_request;

/* Where a fetch puts what comes back. If a function fails, end the fetch with that status.
 * Lifetime: the fetch that received it. Threads: the one that called that fetch. */
typedef struct tenon_response_sink {
  uint32_t struct_size;
  void* context;

  /* Once, after any redirects. */
  tenon_status(TENON_CALL* begin)(void* context, int32_t status, const char* final_url, const tenon_pair* headers,
                                  size_t header_count);

  /* For each piece of the body. While waiting, before `begin` too, call it often with no bytes, to hear of a
   * cancellation. */
  tenon_status(TENON_CALL* write)(void* context, const void* data, size_t bytes);
} tenon_response_sink;

/* Header names are in lower case, and the values of a repeated one are joined by ", ". */
typedef struct tenon_response {
  uint32_t struct_size;
  int32_t status; /* HTTP's */
  const char* final_url;
  const tenon_pair* headers;
  size_t header_count;
  const void* body;
  size_t body_bytes;
} tenon_response;

TENON_API void TENON_CALL tenon_response_retain(tenon_response* response);
TENON_API void TENON_CALL tenon_response_release(tenon_response* response);

/* ---- Platforms */

typedef struct tenon_platform tenon_platform;

/* Tenon's own part serves where a function is NULL, or returns TENON_UNSUPPORTED without having done anything.
 * Threads: any, and several at once. */
typedef struct tenon_platform_functions {
  uint32_t struct_size;
  void* context;
  tenon_release release;

  /* Nanoseconds that never go back. Profiles and trials go by it. Time-outs go by the system's clock. */
  int64_t(TENON_CALL* now)(void* context);

  /* As the functions below. `encoding` is in lower case, and the UTF-8 side is checked by Tenon. */
  tenon_status(TENON_CALL* encode)(void* context, const char* encoding, const char* text, size_t bytes,
                                   tenon_text** out_bytes, tenon_error** error);
  tenon_status(TENON_CALL* decode)(void* context, const char* encoding, const void* data, size_t bytes,
                                   tenon_text** out_text, tenon_error** error);

  /* Follows redirects. A status such as 404 is no failure. The request's method isn't NULL, and its headers have been
   * checked. */
  tenon_status(TENON_CALL* fetch)(void* context, const tenon_request* request, const tenon_response_sink* sink,
                                  tenon_error** error);
} tenon_platform_functions;

/* Wherever a platform is taken, NULL stands for Tenon's own. */
TENON_API tenon_status TENON_CALL tenon_platform_create(const tenon_platform_functions* functions,
                                                        tenon_platform** out_platform, tenon_error** error);

TENON_API int64_t TENON_CALL tenon_platform_now(const tenon_platform* platform);

/* From and to UTF-8. Tenon's own encodings are utf-8, utf-16le, utf-16be, utf-16, which is little-endian, and latin1.
 * A byte-order mark is a character like any other. Errors: TENON_INVALID names the byte that is wrong or doesn't fit.
 */
TENON_API tenon_status TENON_CALL tenon_platform_encode(const tenon_platform* platform, const char* encoding,
                                                        const char* text, size_t bytes, tenon_text** out_bytes,
                                                        tenon_error** error);
TENON_API tenon_status TENON_CALL tenon_platform_decode(const tenon_platform* platform, const char* encoding,
                                                        const void* data, size_t bytes, tenon_text** out_text,
                                                        tenon_error** error);

/* Tenon's own fetch reads `file:` URLs and plain paths, and nothing else. A missing file has the status 404.
 * Errors: TENON_IO_ERROR for a body that is shorter than its Content-Length. */
TENON_API tenon_status TENON_CALL tenon_platform_fetch(const tenon_platform* platform, const tenon_request* request,
                                                       tenon_response** out_response, tenon_error** error);

TENON_API void TENON_CALL tenon_platform_retain(tenon_platform* platform);
TENON_API void TENON_CALL tenon_platform_release(tenon_platform* platform);

TENON_END_DECLARATIONS

#endif
