#include "gpu.hpp"

#include "tenon/sdk/charge.hpp"
#include "tuning.hpp"

namespace tenon::gpu {
namespace {

// Kernels count words in 31 bits.
constexpr uint64_t kMostBytes = uint64_t{4} << 30;

// A few hundredths of a second on the slowest card of each kind, far below the two seconds of a watchdog.
constexpr double kDiscreteSubmissionFlops = 2e10;
constexpr double kOtherSubmissionFlops = 4e9;

double positive_number(const std::string& name, const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || !(number > 0 && number < 1e12)) {
    sdk::invalid("option ", name, " is \"", text, "\"; expected a number above 0 and below 1e12");
  }
  return number;
}

}  // namespace

std::vector<sdk::Option> declared_options() {
  std::string products;
  for (const Variant& each : variants()) {
    if (each.number("ACROSS") != 0) products += sdk::concat(each.name, ' ');
  }
  return {
      {TENON_FLAG_CHOICE, "precision", "How the weights of products are stored.", "f32", "f32 f16"},
      {TENON_FLAG_CHOICE, "schedule", "How work is shared out; by default as suits the device.", nullptr, "gpu cpu"},
      {TENON_FLAG_CHOICE, "check", "For testing: whether tensors have guards.", "none", "none guards"},
      {TENON_FLAG_CHOICE, "product", "The kernel of every product; by default tuning decides.", nullptr, products},
      {TENON_FLAG_REAL, "max_memory_mb", "Lowers the device's budget."},
      {TENON_FLAG_REAL, "max_allocation_mb", "Lowers the size of one allocation."},
      {TENON_FLAG_INTEGER, "max_groups", "Lowers the number of groups in one dispatch."},
      {TENON_FLAG_REAL, "max_submission_flops", "The most work in one submission, against a driver's watchdog."},
  };
}

std::string Adapter::cache_key() const {
  std::string key = info.id;
  for (const char* name : {"device_name", "driver_name", "driver_version", "driver_info"}) {
    if (const auto fact = info.facts.find(name); fact != info.facts.end()) key += ' ' + fact->second;
  }
  return key;
}

Gpu::Gpu(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open)
    : limits_(adapter.limits),
      services_(services),
      cache_key_(adapter.cache_key()),
      args_(args),
      open_(std::move(open)) {
  options_.submission_flops = limits_.is_discrete ? kDiscreteSubmissionFlops : kOtherSubmissionFlops;
  for (const auto& [name, value] : args.options) set_option(name, value);
  options_.half_weights &= args.allows("fp16");
  limits_.has_subgroups &= args.allows("subgroups");
  limits_.has_matrices &= options_.half_weights && args.allows("cooperative_matrix");
  if (limits_.has_matrices) cache_key_ += " matrices";
  limits_.alignment = std::max<uint64_t>(limits_.alignment, 64);
  limits_.allocation_bytes = std::min(limits_.allocation_bytes, kMostBytes);
  limits_.buffer_bytes = std::min(limits_.buffer_bytes, limits_.allocation_bytes);
}

void Gpu::set_option(const std::string& name, const std::string& value) {
  const auto lower = [&]<class T>(T& limit, double unit) {
    limit = std::clamp(static_cast<T>(positive_number(name, value) * unit), T{1}, limit);
  };
  if (name == "precision") {
    options_.half_weights = value == "f16";
  } else if (name == "schedule") {
    limits_.is_cpu = value == "cpu";
    cache_key_ += ' ' + value;
  } else if (name == "check") {
    options_.guards = value == "guards";
  } else if (name == "product") {
    options_.product = &variant(value);
  } else if (name == "max_memory_mb") {
    lower(limits_.memory_bytes, 1 << 20);
  } else if (name == "max_allocation_mb") {
    lower(limits_.allocation_bytes, 1 << 20);
  } else if (name == "max_groups") {
    lower(limits_.group_count, 1);
  } else if (name == "max_submission_flops") {
    options_.submission_flops = positive_number(name, value);
  }
}

Driver& Gpu::driver() {
  const std::lock_guard lock(driver_mutex_);
  try {
    if (!driver_) driver_ = open_(args_);
  } catch (const sdk::Error& error) {
    sdk::fail(error.status() == TENON_OUT_OF_MEMORY ? TENON_OUT_OF_MEMORY : TENON_DEVICE_LOST,
              "can't open the device: ", error.what());
  }
  return *driver_;
}

// Tuning is brief, happens once, and would be wrong for good if a budget cut it short.
Allocation Gpu::allocate(uint64_t bytes, Use use) {
  if (tuner_ == std::this_thread::get_id()) return allocate_uncounted(bytes, use);
  struct Counted {
    Counted(sdk::Services services, const char* id) : charge(services, id) {}
    sdk::Charge charge;
    Allocation memory;
  };
  const auto counted = std::make_shared<Counted>(services_, args_.id.c_str());
  counted->charge.set(bytes);
  counted->memory = allocate_uncounted(bytes, use);
  return {counted, counted->memory.get()};
}

Allocation Gpu::allocate_uncounted(uint64_t bytes, Use use) {
  if (bytes > limits_.allocation_bytes) {
    sdk::fail(TENON_OUT_OF_MEMORY, bytes, " bytes are more than the ", limits_.allocation_bytes, " of one allocation");
  }
  // Many drivers would page or overcommit rather than say no.
  if (allocated_ + bytes > limits_.memory_bytes) {
    sdk::fail(TENON_OUT_OF_MEMORY, bytes, " more bytes would pass the device's budget of ", limits_.memory_bytes);
  }
  std::unique_ptr<Memory> memory = driver().allocate(bytes, use);
  allocated_ += bytes;
  return {memory.release(), [this, bytes](const Memory* gone) {
            delete gone;
            allocated_ -= bytes;
          }};
}

const std::vector<ProductRate>& Gpu::product_rates() {
  const std::lock_guard lock(rates_mutex_);
  if (!rates_.empty()) return rates_;
  tuner_ = std::this_thread::get_id();
  const std::shared_ptr<void> end(nullptr, [this](void* /*nothing*/) { tuner_ = std::thread::id(); });
  rates_ = tune_products(*this);
  return rates_;
}

}  // namespace tenon::gpu
