// A device's compiled programs, kept in memory and in the host's cache.
#pragma once

#include <map>

#include "adapters.hpp"

namespace tenon::opencl {

class Programs {
 public:
  Programs(cl_context context, const PhysicalDevice& physical, sdk::Services services)
      : context_(context),
        device_(physical.handle),
        cache_key_(physical.adapter.cache_key()),
        subgroup_language_(physical.subgroup_language),
        is_cpu_(physical.adapter.limits.is_cpu),
        services_(services) {}

  // Null unless it has been built.
  cl_program find(const gpu::Kernel& kernel);
  void build(const gpu::Kernel& kernel);

 private:
  using Program = Owned<cl_program, clReleaseProgram>;

  Program from_binary(const std::string& binary, const std::string& options) const;
  Program from_source(std::string_view name, const std::string& options) const;

  cl_context context_;
  cl_device_id device_;
  std::string cache_key_;
  std::string subgroup_language_;
  bool is_cpu_;
  sdk::Services services_;
  std::mutex build_mutex_;
  std::mutex mutex_;
  std::map<gpu::Kernel, Program> programs_;
};

}  // namespace tenon::opencl
