#include "loading/lent_services.hpp"

#include "base/error.hpp"
#include "tenon/abi/ext/cache.h"
#include "tenon/abi/ext/pages.h"

namespace tenon::core {
namespace {

template <class Body>
tenon_status quietly(const Body& body) noexcept {
  return sdk::catch_all(body, [](tenon_status, const char*) {});
}

}  // namespace

LentServices::LentServices(std::string backend, std::shared_ptr<ThreadPool> pool, Log log, FileCache cache)
    : backend_(std::move(backend)), pool_(std::move(pool)), log_(std::move(log)), cache_(std::move(cache)) {
  table_.struct_size = sizeof(tenon_services);
  table_.context = this;
  table_.worker_count = pool_->worker_count();
  table_.log = [](void* context, tenon_log_level level, const char* text) {
    if (text != nullptr) quietly([&] { of(context).log_(level, concat(of(context).backend_, ": ", text)); });
  };
  table_.parallel_for = [](void* context, size_t count, double item_cost, tenon_task task, void* task_context) {
    of(context).pool_->parallel_for(count, item_cost, task, task_context);
  };
  table_.get_extension = get_extension;
}

const void* LentServices::get_extension(void* /*context*/, const char* name, uint32_t revision) {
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
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted == TENON_CACHE_EXTENSION && revision <= TENON_CACHE_REVISION) return &kCache;
  if (wanted == TENON_PAGES_EXTENSION && revision <= TENON_PAGES_REVISION) return &kPages;
  return nullptr;
}

}  // namespace tenon::core
