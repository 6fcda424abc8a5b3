#include "programs.hpp"

#include "sources.hpp"

namespace tenon::opencl {
namespace {

std::string build_options(const gpu::Kernel& kernel, const std::string& language) {
  // Some drivers print their warnings.
  std::string options = sdk::concat("-w -cl-std=", language, " -DIS_SPECIALIZED=", kernel.is_specialized ? 1 : 0);
  for (size_t i = 0; i < kernel.constant_count; ++i)
    options += sdk::concat(" -DCONSTANT_", i, '=', kernel.constants.at(i));
  return options;
}

// Empty if the driver gives none.
std::string binary_of(cl_program program) {
  size_t size = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr) != CL_SUCCESS) return "";
  std::string binary(size, '\0');
  char* start = binary.data();
  return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(start), &start, nullptr) == CL_SUCCESS ? binary : "";
}

}  // namespace

cl_program Programs::find(const gpu::Kernel& kernel) {
  const std::lock_guard lock(mutex_);
  const auto found = programs_.find(kernel);
  return found != programs_.end() ? found->second.get() : nullptr;
}

void Programs::build(const gpu::Kernel& kernel) {
  // Drivers for CPUs keep one compiler for a context, and gain nothing from a second thread.
  const auto turn = is_cpu_ ? std::unique_lock(build_mutex_) : std::unique_lock<std::mutex>();
  const KeptSignals kept;
  const std::string options =
      build_options(kernel, kernel.variant.ends_with("_in_subgroups") ? subgroup_language_ : "CL1.2");
  const std::string key = sdk::concat("program ", kernel.variant, ' ', options, ' ', cache_key_);
  Program program;
  if (const std::optional<std::string> saved = services_.cache_get(key)) program = from_binary(*saved, options);
  if (!program) {
    program = from_source(kernel.variant, options);
    if (const std::string binary = binary_of(program.get()); !binary.empty()) services_.cache_put(key, binary);
  }
  const std::lock_guard lock(mutex_);
  programs_.try_emplace(kernel, std::move(program));
}

// Empty if the driver turns the binary down.
Programs::Program Programs::from_binary(const std::string& binary, const std::string& options) const {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  Program program(clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, nullptr));
  if (program && clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

Programs::Program Programs::from_source(std::string_view name, const std::string& options) const {
  services_.log(TENON_LOG_INFO, sdk::concat("building ", name, " from source"));
  const std::string source = source_of(name);
  const char* text = source.c_str();
  Program program(TENON_CREATE(clCreateProgramWithSource, context_, 1, &text, nullptr));
  const cl_int result = clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    size_t size = 0;
    clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    sdk::unsupported("the driver can't build ", name, ": ", log.c_str());
  }
  check(result, "clBuildProgram");
  return program;
}

}  // namespace tenon::opencl
