#include <dlfcn.h>

#include <cstdlib>

#include "device/system.hpp"
#include "tenon/sdk/error.hpp"

namespace tenon::gpu {

void* open_library(const std::string& file, std::string& problem) {
  void* const library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) problem = ::dlerror();
  return library;
}

// What the process has already comes first, as it would for a linked call. So a preloaded tracer sees each call, and
// the handles that an app lends go back to the app's own loader.
AnyFunction find_symbol(void* library, const char* name) {
  void* const known = ::dlsym(RTLD_DEFAULT, name);
  return reinterpret_cast<AnyFunction>(known != nullptr ? known : ::dlsym(library, name));
}

void set_variable(const char* name, const std::string& value) {
  if ((value.empty() ? ::unsetenv(name) : ::setenv(name, value.c_str(), 1)) != 0)
    sdk::fail(TENON_FAILED, "can't set ", name);
}

}  // namespace tenon::gpu
