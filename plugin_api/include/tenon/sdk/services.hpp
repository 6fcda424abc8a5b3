// The host's services and a run's controls, for C++.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "tenon/abi/ext/cache.h"
#include "tenon/abi/ext/pages.h"
#include "tenon/abi/ext/preparation.h"
#include "tenon/abi/run.h"
#include "tenon/abi/services.h"
#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

class Services {
 public:
  explicit Services(const tenon_services* services) : services_(services) {}

  const tenon_services* abi() const { return services_; }
  size_t worker_count() const { return services_->worker_count; }
  void log(tenon_log_level level, const std::string& text) const {
    services_->log(services_->context, level, text.c_str());
  }

  // Calls `body(begin, end, worker)` over [0, count). If it throws, the rest is skipped and this call throws.
  template <class Body>
  void parallel_for(int64_t count, double item_cost, const Body& body) const {
    struct Job {
      const Body& body;
      std::atomic<bool> failed{false};
      std::exception_ptr error{};
    } job{body};
    const tenon_range_work task = [](void* context, size_t begin, size_t end, size_t worker) noexcept {
      Job& self = *static_cast<Job*>(context);
      try {
        if (!self.failed) self.body(static_cast<int64_t>(begin), static_cast<int64_t>(end), worker);
      } catch (...) {
        if (!self.failed.exchange(true)) self.error = std::current_exception();
      }
    };
    if (count > 0) services_->parallel_for(services_->context, static_cast<size_t>(count), item_cost, task, &job);
    if (job.error) std::rethrow_exception(job.error);
  }

  std::optional<std::string> cache_get(const std::string& key) const {
    std::optional<std::string> entry;
    const tenon_cache_reader reader = [](void* context, const void* data, size_t bytes) noexcept {
      auto& result = *static_cast<std::optional<std::string>*>(context);
      // An entry that doesn't fit in memory is a miss.
      catch_all([&] { result.emplace(static_cast<const char*>(data), bytes); }, [](tenon_status, const char*) {});
    };
    if (const tenon_cache* store = cache()) store->get(services_->context, key.c_str(), reader, &entry);
    return entry;
  }

  void cache_put(const std::string& key, std::string_view entry) const {
    if (const tenon_cache* store = cache()) store->put(services_->context, key.c_str(), entry.data(), entry.size());
  }

  void done_reading(const void* constant, size_t bytes) const {
    if (const auto* pages = extension<tenon_pages>(TENON_PAGES_EXTENSION, TENON_PAGES_REVISION))
      pages->done_reading(services_->context, constant, bytes);
  }

  // For `prepare`. Throws if the app has cancelled it.
  void note_prepared(size_t nodes) const {
    const auto* table = extension<tenon_preparation>(TENON_PREPARATION_EXTENSION, TENON_PREPARATION_REVISION);
    if (table != nullptr && table->advance(services_->context, nodes) != TENON_OK)
      fail(TENON_CANCELLED, "the work was cancelled");
  }

  // NULL if the host lacks it.
  template <class Table>
  const Table* extension(const char* name, uint32_t revision) const {
    return static_cast<const Table*>(services_->get_extension(services_->context, name, revision));
  }

 private:
  const tenon_cache* cache() const { return extension<tenon_cache>(TENON_CACHE_EXTENSION, TENON_CACHE_REVISION); }

  const tenon_services* services_;
};

class RunControl {
 public:
  explicit RunControl(const tenon_run_control* control) : control_(control) {}

  const tenon_run_control* abi() const { return control_; }

  void throw_if_cancelled() const {
    if (control_->is_cancelled(control_->context) != 0) fail(TENON_CANCELLED, "the work was cancelled");
  }

  bool is_profiled() const { return control_->note_time != nullptr; }

  // Runs one piece of the work, which belongs to that node of the graph.
  template <class Body>
  void step(size_t node, const Body& body) const {
    using Clock = std::chrono::steady_clock;
    throw_if_cancelled();
    const Clock::time_point start = is_profiled() ? Clock::now() : Clock::time_point();
    body();
    control_->note_progress(control_->context, node);
    if (is_profiled())
      control_->note_time(control_->context, node, std::chrono::duration<double>(Clock::now() - start).count());
  }

  void* allocate_output(size_t index, DimsView dims) const {
    const tenon_shape shape = shape_of(dims);
    void* data = nullptr;
    const tenon_status status = control_->allocate_output(control_->context, index, &shape, &data);
    if (status != TENON_OK) fail(status, "can't allocate an output of shape ", dims);
    return data;
  }

  // A string element with a copy of `text`.
  tenon_string make_string(std::string_view text) const {
    char* data = control_->allocate_text(control_->context, text.size());
    if (data == nullptr) fail(TENON_OUT_OF_MEMORY, "can't allocate ", text.size(), " bytes of text");
    return {data, text.copy(data, text.size())};
  }

 private:
  const tenon_run_control* control_;
};

}  // namespace tenon::sdk
