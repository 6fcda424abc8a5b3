/* Notes the calls into the C library that may allocate or wait. */
#ifndef TENON_TEST_WATCHED_CALLS_H
#define TENON_TEST_WATCHED_CALLS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Both are for the calling thread. The second gives the name of the first such call, or "". */
void start_watching(void);
const char* stop_watching(void);

#ifdef __cplusplus
}
#endif

#endif
