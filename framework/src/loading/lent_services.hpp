// The tenon_services of one plugin.
#pragma once

#include <memory>
#include <string>

#include "base/log.hpp"
#include "loading/file_cache.hpp"
#include "resources/thread_pool.hpp"

namespace tenon::core {

class LentServices {
 public:
  // Hears of each change in a device's memory, and throws to refuse one.
  using Counter = std::function<void(const char* device_id, int64_t bytes)>;

  // Gives a table that only some hosts have, or NULL.
  using MoreExtensions = const void* (*)(std::string_view name, uint32_t revision);

  LentServices(std::string backend, std::shared_ptr<ThreadPool> pool, Log log, FileCache cache, Counter count,
               MoreExtensions more = nullptr);
  LentServices(const LentServices&) = delete;
  LentServices& operator=(const LentServices&) = delete;

  const tenon_services* abi() const { return &table_; }

 private:
  static LentServices& of(void* context) { return *static_cast<LentServices*>(context); }
  static const void* TENON_CALL get_extension(void* context, const char* name, uint32_t revision);

  std::string backend_;
  std::shared_ptr<ThreadPool> pool_;
  Log log_;
  FileCache cache_;
  Counter count_;
  MoreExtensions more_;
  tenon_services table_{};
};

}  // namespace tenon::core
