#include "remote/remote_source.hpp"

#include "base/text.hpp"
#include "platform/system.hpp"
#include "remote/proxy.hpp"

namespace tenon::core {
namespace {

// Several manifests may name one driver, each in its own words. What it then says of a device is the same each time.
bool is_same_device(ListedDevice a, ListedDevice b) {
  a.driver = b.driver;
  return a.identity() == b.identity() && a.facts["uuid"] == b.facts["uuid"];
}

// Until a device is open, a worker that ends through no fault of its own is a shortage like any other.
template <class Write, class Read>
void call_to_start(Worker& worker, const Request& request, const Write& write, const Read& read) {
  try {
    worker.call(request, write, read);
  } catch (const Error& error) {
    if (worker.is_lost_blamelessly()) fail(TENON_OUT_OF_MEMORY, error.what());
    throw;
  }
}

class RemoteSource final : public Source {
 public:
  RemoteSource(PluginSetup setup, Path program, size_t threads, bool splits_drivers)
      : setup_(std::move(setup)), program_(std::move(program)), threads_(threads), splits_drivers_(splits_drivers) {}

  bool is_isolated() const override { return true; }
  bool starts_late() const override { return true; }
  std::string build() const override { return build_of_file(setup_.file); }

  Listing list(Milliseconds timeout, const std::vector<ListingFailure>& avoided) override {
    Listing listing{.build = build(), .watched_paths = {to_utf8(program_)}};
    LoadReply loaded;
    attempt(listing, "", avoided, [&] {
      const std::unique_ptr<Worker> worker = start(listing.build, timeout, loaded);
      return loaded.drivers.empty() ? devices_of(*worker, "", timeout) : std::vector<ListedDevice>();
    });
    listing.plugin = loaded.plugin;
    listing.watched_paths.insert(listing.watched_paths.end(), loaded.watched_paths.begin(), loaded.watched_paths.end());
    listing.watched_variables = loaded.watched_variables;

    std::vector<Listing> parts(loaded.drivers.size());
    side_by_side(parts.size(), [&](size_t i) {
      attempt(parts[i], loaded.drivers[i], avoided, [&] {
        LoadReply again;
        return devices_of(*start(listing.build, timeout, again), loaded.drivers[i], timeout);
      });
    });
    throw_if_cancelled();
    for (const Listing& part : parts) {
      for (const ListedDevice& device : part.devices) {
        const auto is_same = [&](const ListedDevice& known) { return is_same_device(known, device); };
        if (std::ranges::none_of(listing.devices, is_same)) listing.devices.push_back(device);
      }
      listing.failures.insert(listing.failures.end(), part.failures.begin(), part.failures.end());
    }
    return listing;
  }

  LinkPtr open(const std::string& listed_build, const ListedDevice& device, const sdk::OpenArgs& args,
               const Timeouts& timeouts, const AccountPtr& account) override {
    if (content_id(setup_.file) != listed_build) fail(TENON_NOT_FOUND, "the plugin's file has changed");
    LoadReply loaded;
    std::unique_ptr<Worker> worker = start(listed_build, timeouts.opening, loaded);
    if (device.driver.empty() != loaded.drivers.empty() ||
        std::ranges::count(devices_of(*worker, device.driver, timeouts.opening), device.identity(),
                           &ListedDevice::identity) == 0) {
      fail(TENON_NOT_FOUND, "the device or its driver has changed");
    }
    const auto write = [&](std::string& message) {
      encode(message, args.id);
      encode(message, args.options);
      encode(message, args.disabled_features);
    };
    call_to_start(*worker, {Call::kOpen, "opening the device", timeouts.opening}, write, [](Decoder& /*reply*/) {});
    return make_proxy(std::move(worker), loaded.plugin.has_buffers, timeouts.working, account);
  }

 private:
  template <class Body>
  static void attempt(Listing& listing, const std::string& driver, const std::vector<ListingFailure>& avoided,
                      const Body& body) {
    const auto known = std::ranges::find(avoided, driver, &ListingFailure::driver);
    if (known != avoided.end()) return listing.failures.push_back(*known);
    sdk::catch_all([&] { listing.devices = body(); },
                   [&](tenon_status status, const char* text) {
                     listing.failures.push_back({driver, status, text});
                   });
  }

  std::unique_ptr<Worker> start(const std::string& plugin_build, Milliseconds timeout, LoadReply& loaded) const {
    auto worker = std::make_unique<Worker>(program_, setup_.name, setup_.log);
    const auto write = [&](std::string& message) {
      encode(message, kProtocol);
      encode(message,
             LoadRequest{setup_.name, to_utf8(setup_.file), plugin_build, to_utf8(setup_.cache_folder), threads_});
    };
    call_to_start(*worker, {Call::kLoad, "loading the plugin", timeout}, write,
                  [&](Decoder& reply) { reply.into(loaded); });
    if (!splits_drivers_) loaded.drivers.clear();
    return worker;
  }

  static std::vector<ListedDevice> devices_of(Worker& worker, const std::string& driver, Milliseconds timeout) {
    std::vector<ListedDevice> devices;
    call_to_start(
        worker, {Call::kList, "listing devices", timeout}, [&](std::string& message) { encode(message, driver); },
        [&](Decoder& reply) {
          reply.into(devices);
          const auto is_wrong = [&](const ListedDevice& each) { return each.id.empty() || each.driver != driver; };
          if (devices.empty() || std::ranges::any_of(devices, is_wrong)) throw Malformed();
        });
    return devices;
  }

  // `body` must not throw.
  static void side_by_side(size_t count, const std::function<void(size_t)>& body) {
    constexpr size_t kMostAtOnce = 8;
    std::atomic<size_t> next{0};
    const auto work = [&, outer = CancelScope::current()] {
      const CancelScope scope(nullptr, outer);
      for (size_t i = next++; i < count && !is_cancelled(); i = next++) body(i);
    };
    std::vector<std::thread> threads;
    threads.reserve(kMostAtOnce);
    sdk::catch_all(
        [&] {
          while (threads.size() + 1 < std::min(count, kMostAtOnce)) threads.push_back(start_thread(work));
        },
        [](tenon_status, const char*) {});
    work();
    for (std::thread& thread : threads) thread.join();
  }

  PluginSetup setup_;
  Path program_;
  size_t threads_;
  bool splits_drivers_;
};

}  // namespace

std::unique_ptr<Source> remote_source(PluginSetup setup, Path worker_program, size_t threads, bool splits_drivers) {
  return std::make_unique<RemoteSource>(std::move(setup), std::move(worker_program), threads, splits_drivers);
}

}  // namespace tenon::core
