// How long a cancellation takes to land inside one large op on the CPU plugin. Usage: cancel_costs [OP]...
#include <random>

#include "bench/timing.hpp"
#include "support/apps.hpp"

namespace {

using namespace tenon;
using namespace tenon::bench;
using test::integers;

constexpr int64_t kLong = int64_t{1} << 26;

Tensor noise(const std::vector<int64_t>& dims) {
  Tensor tensor(TENON_F32, dims);
  std::minstd_rand random(1);  // NOLINT(cert-msc*): the same each time
  for (float& each : tensor.elements<float>()) each = static_cast<float>(random() >> 7) / 0x1p24F;
  return tensor;
}

Tensor indexes(const std::vector<int64_t>& dims, int64_t limit) {
  Tensor tensor(TENON_I64, dims);
  std::minstd_rand random(1);  // NOLINT(cert-msc*): the same each time
  for (int64_t& each : tensor.elements<int64_t>()) each = static_cast<int64_t>(random()) % limit;
  return tensor;
}

struct Case {
  std::string op;
  std::function<std::vector<Tensor>()> inputs;
  Attributes attributes{};
};

std::vector<Case> cases() {
  const auto noises = [](const std::vector<std::vector<int64_t>>& shapes) {
    return [=] {
      std::vector<Tensor> tensors(shapes.size());
      std::ranges::transform(shapes, tensors.begin(), noise);
      return tensors;
    };
  };
  const auto with = [](const std::vector<int64_t>& dims, const std::vector<Tensor>& others) {
    return [=] {
      std::vector<Tensor> tensors = others;
      tensors.insert(tensors.begin(), noise(dims));
      return tensors;
    };
  };
  return {
      {"MatMul", noises({{4096, 4096}, {4096, 4096}})},
      {"MatMul", noises({{64, 1 << 20}, {1 << 20, 64}})},
      {"MatMulInteger",
       [] {
         return std::vector{Tensor(TENON_U8, {4096, 8192}), Tensor(TENON_I8, {8192, 4096})};
       }},
      {"Conv", noises({{1, 64, 1024, 1024}, {64, 64, 3, 3}})},
      {"Conv", noises({{1, 3, 4000, 6000}, {3, 1, 15, 15}}), {{"group", 3}}},
      {"ConvTranspose", noises({{1, 64, 512, 512}, {64, 64, 4, 4}}), {{"strides", {2, 2}}}},
      {"MaxPool", noises({{1, 16, 2048, 2048}}), {{"kernel_shape", {9, 9}}}},
      {"Attention", noises({{1, 2, 16384, 64}, {1, 2, 16384, 64}, {1, 2, 16384, 64}})},
      {"LSTM", noises({{8192, 1, 512}, {1, 2048, 512}, {1, 2048, 512}}), {{"hidden_size", 512}}},
      {"Resize", with({1, 3, 2000, 3000}, {Tensor(), test::floats({1, 1, 2, 2})}), {{"mode", "cubic"}}},
      {"Sin", noises({{kLong}})},
      {"Transpose", noises({{8192, 8192}})},
      {"Softmax", noises({{kLong}})},
      {"ReduceProd", noises({{kLong}})},
      {"ArgMax", noises({{kLong}})},
      {"CumSum", with({kLong}, {Tensor::scalar<int64_t>(0)})},
      {"TopK", with({kLong / 16}, {integers({kLong / 32})})},
      {"Unique", noises({{kLong / 16}})},
      {"NonZero", noises({{4096, 8192}})},
      {"NonMaxSuppression", with({1, 20000, 4}, {noise({1, 1, 20000}), integers({20000}), test::floats({0.99F})})},
      {"ScatterElements",
       [] {
         return std::vector{noise({kLong}), indexes({kLong / 4}, kLong), noise({kLong / 4})};
       }},
      {"Gather",
       [] {
         return std::vector{noise({kLong}), indexes({kLong / 4}, kLong)};
       }},
      {"Cast", noises({{kLong / 16}}), {{"to", int{TENON_STRING}}}},
  };
}

// The longest delay of requests that are spread over the op's whole time.
double worst_delay(const Scope& scope, const Case& each) {
  constexpr int kTries = 8;
  const std::vector<Tensor> inputs = each.inputs();
  const size_t outputs = each.op == "TopK" ? 2 : 1;
  const double whole = microseconds_of([&] { scope.apply(each.op, inputs, outputs, each.attributes); });
  double worst = 0;
  for (int i = 0; i < kTries; ++i) {
    const Task<void> task = start_task([&] { scope.apply(each.op, inputs, outputs, each.attributes); });
    task.wait(static_cast<int64_t>(whole * i / kTries / 1000));
    worst = std::max(worst, microseconds_of([&] { task.cancel(), task.wait(); }));
  }
  std::printf("%-20s %10.0f %10.1f\n", each.op.c_str(), whole / 1000, worst / 1000);
  return worst;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::set<std::string> wanted(argv + 1, argv + argc);
  const Host host(Config().set(kNoGpus));
  std::printf("\n%-20s %10s %10s\n", "MILLISECONDS", "WHOLE OP", "TO CANCEL");
  double worst = 0;
  for (const Case& each : cases()) {
    if (wanted.empty() || wanted.contains(each.op)) worst = std::max(worst, worst_delay(Scope::eager(host), each));
  }
  std::printf("At worst, %.0f ms\n", worst / 1000);
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
