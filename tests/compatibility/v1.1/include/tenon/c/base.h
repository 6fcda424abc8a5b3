/* What every part of the API uses: errors, text and time-outs. */
#ifndef TENON_C_BASE_H
#define TENON_C_BASE_H

#include "tenon/abi/base.h"
#include "tenon/version.h"

#if defined(TENON_BUILDING_LIBRARY)
#define TENON_API TENON_EXPORT
#elif defined(_WIN32)
#define TENON_API __declspec(dllimport)
#else
#define TENON_API
#endif

#ifdef __cplusplus
#define TENON_BEGIN_DECLARATIONS extern "C" {
#define TENON_END_DECLARATIONS }
#else
#define TENON_BEGIN_DECLARATIONS
#define TENON_END_DECLARATIONS
#endif

TENON_BEGIN_DECLARATIONS

TENON_API const char* TENON_CALL tenon_version(void);

/* A time-out that never runs out. Others are in milliseconds. */
#define TENON_FOR_EVER (-1)

/* Says that Tenon is done with a `context` of the app's. It is called once, on the thread that lets go last, and not at
 * all if the call that got it fails. It may be NULL. */
typedef void(TENON_CALL* tenon_release)(void* context);

/* ---- Errors */

typedef struct tenon_error tenon_error;

/* For a callback that fails: sets `*error`, unless `error` is NULL, and returns `status`. */
TENON_API tenon_status TENON_CALL tenon_error_set(tenon_error** error, tenon_status status, const char* message);

TENON_API tenon_status TENON_CALL tenon_error_status(const tenon_error* error);
TENON_API const char* TENON_CALL tenon_error_message(const tenon_error* error);
TENON_API void TENON_CALL tenon_error_release(tenon_error* error);

/* ---- Text or bytes that a call makes. docs/cli.md describes each JSON document, beside the command that prints it. */

typedef struct tenon_text tenon_text;

/* Copies any bytes. */
TENON_API tenon_status TENON_CALL tenon_text_create(const void* data, size_t bytes, tenon_text** out_text,
                                                    tenon_error** error);

/* A NUL follows the bytes. */
TENON_API const char* TENON_CALL tenon_text_data(const tenon_text* text);
TENON_API size_t TENON_CALL tenon_text_bytes(const tenon_text* text);
TENON_API void TENON_CALL tenon_text_retain(tenon_text* text);
TENON_API void TENON_CALL tenon_text_release(tenon_text* text);

TENON_END_DECLARATIONS

#endif
