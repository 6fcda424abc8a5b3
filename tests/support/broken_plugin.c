/* Libraries that have a plugin's name, and can't be used as one. */
#include "tenon/abi/plugin.h"

#if defined(NO_ENTRY)
TENON_EXPORT int something_else(void) { return 0; }
#elif defined(DRIVER)
TENON_EXPORT const tenon_plugin* function_of_a_newer_driver(uint32_t version) {
  (void)version;
  return NULL;
}
#elif defined(MISSING_SYMBOL)
const tenon_plugin* function_of_a_newer_driver(uint32_t version);
const tenon_plugin* tenon_plugin_entry(uint32_t host_abi_version) {
  return function_of_a_newer_driver(host_abi_version);
}
#else
const tenon_plugin* tenon_plugin_entry(uint32_t host_abi_version) {
  (void)host_abi_version;
  return NULL;
}
#endif
