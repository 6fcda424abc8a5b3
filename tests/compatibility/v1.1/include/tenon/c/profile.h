/* Where the time of some runs went. */
#ifndef TENON_C_PROFILE_H
#define TENON_C_PROFILE_H

#include "tenon/c/base.h"

TENON_BEGIN_DECLARATIONS

typedef struct tenon_profile tenon_profile;

TENON_API tenon_status TENON_CALL tenon_profile_create(tenon_profile** out_profile, tenon_error** error);

/* JSON in Chrome's format, which Perfetto opens. */
TENON_API tenon_status TENON_CALL tenon_profile_trace(const tenon_profile* profile, tenon_text** out_json,
                                                      tenon_error** error);

TENON_API void TENON_CALL tenon_profile_retain(tenon_profile* profile);
TENON_API void TENON_CALL tenon_profile_release(tenon_profile* profile);

/* The sums for one node on one device. A node that was fused into another counts with that one. */
typedef struct tenon_timing {
  uint32_t struct_size;
  const char* name;
  const char* op;
  const char* device; /* "NAME:ID" */
  uint64_t runs;
  double kernel_seconds; /* as its plugin measured them */
  double wall_seconds;   /* with its share of binding, transfers and the way to a worker */
} tenon_timing;

/* The longest wall time first. */
typedef struct tenon_timing_list tenon_timing_list;

TENON_API tenon_status TENON_CALL tenon_profile_timings(const tenon_profile* profile, tenon_timing_list** out_list,
                                                        tenon_error** error);

TENON_API size_t TENON_CALL tenon_timing_list_count(const tenon_timing_list* list);
TENON_API const tenon_timing* TENON_CALL tenon_timing_list_at(const tenon_timing_list* list, size_t index);
TENON_API void TENON_CALL tenon_timing_list_retain(tenon_timing_list* list);
TENON_API void TENON_CALL tenon_timing_list_release(tenon_timing_list* list);

TENON_END_DECLARATIONS

#endif
