#include "device/options.hpp"

#include <cmath>

#include "tenon/sdk/numbers.hpp"

namespace tenon::gpu {
namespace {

// Kernels count words in 31 bits.
constexpr uint64_t kMostBytes = uint64_t{4} << 30;

double positive_number(const std::string& name, const std::string& text) {
  const double number = sdk::parse_number<double>(text).value_or(0);
  if (!(number > 0 && number < 1e12)) {
    sdk::invalid("option ", name, " is \"", text, "\"; expected a number above 0 and below 1e12");
  }
  return number;
}

void set_option(const std::string& name, const std::string& value, Options& options, Limits& limits) {
  const auto lower = [&]<class T>(T& limit, double unit) {
    limit = std::clamp(static_cast<T>(positive_number(name, value) * unit), T{1}, limit);
  };
  if (name == "precision") {
    options.allows_halves = value != "f32";
    options.prefers_halves = value == "f16";
  } else if (name == "schedule") {
    limits.is_cpu = value == "cpu";
  } else if (name == "specialize") {
    limits.least_specialized_flops = value == "always" ? 0 : HUGE_VAL;
  } else if (name == "check") {
    options.guards = value == "guards";
  } else if (name == "tuning") {
    options.tunes = value != "none";
    options.waits_for_tuning = value == "first_run";
  } else if (name == "product") {
    options.product = value;
  } else if (name == "max_memory_mb") {
    lower(limits.memory_bytes, 1 << 20);
  } else if (name == "max_allocation_mb") {
    lower(limits.allocation_bytes, 1 << 20);
  } else if (name == "max_groups") {
    lower(limits.group_count, 1);
  } else if (name == "max_submission_flops") {
    options.most_submission_flops = positive_number(name, value);
  }
}

}  // namespace

std::vector<sdk::Option> declared_options(const std::string& products) {
  return {
      {TENON_FLAG_CHOICE, "precision", "How weights and activations are stored.", "declared", "declared f32 f16"},
      {TENON_FLAG_CHOICE, "tuning", "When the tiles of products are timed.", "background", "background first_run none"},
      {TENON_FLAG_CHOICE, "schedule", "How work is shared out; by default as suits the device.", nullptr, "gpu cpu"},
      {TENON_FLAG_CHOICE, "specialize", "Whether kernels are compiled for each layer; by default where that pays.",
       nullptr, "always never"},
      {TENON_FLAG_CHOICE, "check", "For testing: whether tensors have guards.", "none", "none guards"},
      {TENON_FLAG_CHOICE, "product", "The tile of every product; by default tuning decides.", nullptr, products},
      {TENON_FLAG_REAL, "max_memory_mb", "Lowers the device's budget."},
      {TENON_FLAG_REAL, "max_allocation_mb", "Lowers the size of one allocation."},
      {TENON_FLAG_INTEGER, "max_groups", "Lowers the number of groups in one dispatch."},
      {TENON_FLAG_REAL, "max_submission_flops", "The most work in one submission, against a driver's watchdog."},
  };
}

Options read_options(const sdk::OpenArgs& args, Limits& limits) {
  Options options;
  for (const auto& [name, value] : args.options) set_option(name, value, options, limits);
  options.allows_halves &= args.allows("fp16");
  limits.has_subgroups &= args.allows("subgroups");
  if (!options.allows_halves || !args.allows("cooperative_matrix")) limits.matrices.clear();
  if (!args.allows("integer_dot")) limits.integer_dots = IntegerDots::kNone;
  limits.alignment = std::max<uint64_t>(limits.alignment, 64);
  limits.allocation_bytes = std::min(limits.allocation_bytes, kMostBytes);
  limits.buffer_bytes = std::min(limits.buffer_bytes, limits.allocation_bytes);
  return options;
}

}  // namespace tenon::gpu
