#include "loading/lent_services.hpp"

#include "base/cancel.hpp"
#include "base/progress.hpp"
#include "platform/file_store.hpp"
#include "tenon/abi/ext/cache.h"
#include "tenon/abi/ext/memory.h"
#include "tenon/abi/ext/pages.h"
#include "tenon/abi/ext/preparation.h"

namespace tenon::core {
namespace {

template <class Body>
tenon_status quietly(const Body& body) noexcept {
  return sdk::catch_all(body, [](tenon_status, const char*) {});
}

}  // namespace

LentServices::LentServices(std::string backend, std::shared_ptr<ThreadPool> pool, Log log, FileCache cache,
                           Counter count, MoreExtensions more)
    : backend_(std::move(backend)),
      pool_(std::move(pool)),
      log_(std::move(log)),
      cache_(std::move(cache)),
      count_(std::move(count)),
      more_(more) {
  table_.struct_size = sizeof(tenon_services);
  table_.context = this;
  table_.worker_count = pool_->worker_count();
  table_.log = [](void* context, tenon_log_level level, const char* text) {
    if (text != nullptr) quietly([&] { of(context).log_(level, concat(of(context).backend_, ": ", text)); });
  };
  table_.parallel_for = [](void* context, size_t count, double item_cost, tenon_range_work task, void* task_context) {
    of(context).pool_->parallel_for(count, item_cost, task, task_context);
  };
  table_.get_extension = get_extension;
}

const void* LentServices::get_extension(void* context, const char* name, uint32_t revision) {
  static constexpr tenon_cache kCache{
      .struct_size = sizeof(tenon_cache),
      .get = [](void* context, const char* key, tenon_cache_reader reader, void* reader_context) -> tenon_status {
        std::optional<std::string> entry;
        quietly([&] { entry = of(context).cache_.get(key); });
        if (!entry) return TENON_NOT_FOUND;
        reader(reader_context, entry->data(), entry->size());
        return TENON_OK;
      },
      .put =
          [](void* context, const char* key, const void* data, size_t bytes) {
            quietly([&] { of(context).cache_.put(key, {static_cast<const char*>(data), bytes}); });
          },
  };
  static constexpr tenon_pages kPages{
      .struct_size = sizeof(tenon_pages),
      .done_reading = [](void* /*context*/, const void* data, size_t bytes) { release_mapped_pages(data, bytes); },
  };
  static constexpr auto kSigned = [](uint64_t bytes) {
    return static_cast<int64_t>(std::min(bytes, uint64_t{1} << 56));
  };
  static constexpr tenon_memory kMemory{
      .struct_size = sizeof(tenon_memory),
      .take =
          [](void* context, const char* device_id, uint64_t bytes, tenon_message* message) {
            return sdk::guard(message, [&] { of(context).count_(device_id, kSigned(bytes)); });
          },
      .give_back = [](void* context, const char* device_id,
                      uint64_t bytes) { quietly([&] { of(context).count_(device_id, -kSigned(bytes)); }); },
  };
  static constexpr tenon_preparation kPreparation{
      .struct_size = sizeof(tenon_preparation),
      .advance =
          [](void* /*context*/, size_t nodes) {
            return quietly([&] {
              Progress::advance(nodes);
              throw_if_cancelled();
            });
          },
  };
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == TENON_CACHE_EXTENSION && revision <= TENON_CACHE_REVISION) return &kCache;
  if (wanted == TENON_PAGES_EXTENSION && revision <= TENON_PAGES_REVISION) return &kPages;
  if (wanted == TENON_MEMORY_EXTENSION && revision <= TENON_MEMORY_REVISION) return &kMemory;
  if (wanted == TENON_PREPARATION_EXTENSION && revision <= TENON_PREPARATION_REVISION) return &kPreparation;
  return of(context).more_ != nullptr ? of(context).more_(wanted, revision) : nullptr;
}

}  // namespace tenon::core
