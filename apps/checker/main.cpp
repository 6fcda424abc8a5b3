// tenon-checker is the worker in which `tenon check-plugin` tries a plugin.
#include "checks.hpp"
#include "platform/process.hpp"
#include "platform/usage.hpp"

using namespace tenon;
using namespace tenon::checker;

namespace {

void run_kit(const CheckRequest& request) {
  constexpr int64_t kMostHandles = 16;
  const std::shared_ptr<Host> reference = reference_host(path_from_utf8(request.library_folder));
  std::optional<Subject> subject;
  const bool loads = check("", "loading", [&] {
    const int64_t before = current_usage().handles;
    subject.emplace(request);
    const int64_t opened = current_usage().handles - before;
    require(opened <= kMostHandles, concat("it leaks ", opened, " handles as it is loaded"),
            "Touch no driver or file before create_backend.");
    return "it loads, and accepts this host";
  });
  for (const sdk::DeviceInfo& device : loads ? check_listing(*subject) : std::vector<sdk::DeviceInfo>()) {
    if (check_abi_rules(*subject, device.id)) check_device(*subject, device, *reference);
  }
}

}  // namespace

int main() {
  sdk::catch_all([] { run_kit(take_request()); },
                 [](tenon_status, const char* text) { tell(Kind::kFailed, concat("the kit itself failed: ", text)); });
  tell(Kind::kEnd);
  exit_at_once();
}
