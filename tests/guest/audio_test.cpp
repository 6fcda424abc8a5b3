// A warm run into the caller's outputs allocates nothing and takes no lock.
#include "guest/watched_calls.h"
#include "support/apps.hpp"

namespace tenon::test {
namespace {

template <class Body>
std::string first_watched_call(const Body& body) {
  start_watching();
  body();
  return stop_watching();
}

Tensor weights(const std::vector<int64_t>& dims) {
  Tensor tensor(TENON_F32, dims);
  for (float next = 0; float& each : tensor.elements<float>()) each = std::sin(next += 1) / 8;
  return tensor;
}

// Each takes 512 samples.
using Network = std::function<Tensor(const Scope& op, const Tensor& x)>;

Tensor recurrent(const Scope& op, const Tensor& x, const std::string& kind, int64_t gates) {
  return op(kind,
            {op("Reshape", {x, integers({8, 1, 64})}), weights({1, gates * 32, 64}), weights({1, gates * 32, 32})},
            {{"hidden_size", 32}});
}

Tensor branching(const Scope& op, const Tensor& x) {
  const Scope loud = op.body();
  const Scope quiet = op.body();
  return op("If", {op("Greater", {op("ReduceMax", {x}), Tensor::scalar(0.0F)})},
            {{"then_branch", loud.build({{"", loud("Tanh", {x})}})},
             {"else_branch", quiet.build({{"", quiet("Neg", {x})}})}});
}

const std::map<std::string, Network> kNetworks{
    {"conv",
     [](const Scope& op, const Tensor& x) {
       const Tensor wide = op("Conv", {op("Reshape", {x, integers({1, 1, 512})}), weights({32, 1, 9})});
       const Tensor deep = op("Conv", {op("Relu", {wide}), weights({32, 32, 3})}, {{"dilations", {2}}});
       return op("ConvTranspose", {op("Sigmoid", {deep}), weights({32, 1, 4})}, {{"strides", {2}}});
     }},
    {"lstm", [](const Scope& op, const Tensor& x) { return recurrent(op, x, "LSTM", 4); }},
    {"gru", [](const Scope& op, const Tensor& x) { return recurrent(op, x, "GRU", 3); }},
    {"attention",
     [](const Scope& op, const Tensor& x) {
       const Tensor rows = op("LayerNormalization", {op("Reshape", {x, integers({1, 2, 8, 32})}), weights({32})});
       return op("Gelu", {op("Attention", {rows, op("MatMul", {rows, weights({32, 32})}), rows})});
     }},
    {"spectrum",
     [](const Scope& op, const Tensor& x) {
       const Tensor bins =
           op("STFT", {op("Reshape", {x, integers({1, 512, 1})}), Tensor::scalar<int64_t>(64), weights({128})});
       return op("DFT", {op("Pad", {op("ReduceL2", {bins, integers({3})}), integers({0, 0, 0, 0, 0, 0, 3, 0})})});
     }},
    {"indexing",
     [](const Scope& op, const Tensor& x) {
       const std::vector<Tensor> top =
           op.apply("TopK", {op("CumSum", {x, Tensor::scalar<int64_t>(0)}), integers({8})}, 2);
       const Tensor mixed = op("ScatterElements", {x, top[1], op("Softmax", {op("Gather", {x, top[1]})})});
       return op("Resize", {op("Concat", {mixed, top[0]}, {{"axis", 0}}), Tensor(), floats({2})}, {{"mode", "linear"}});
     }},
    {"branching", branching}};

void expect_quiet_runs(const Session& session, const std::string& name) {
  const std::array<Inputs, 2> inputs{Inputs{{"x", weights({512})}}, Inputs{{"x", Tensor(TENON_F32, {512})}}};
  const std::array wanted{values_of(session.run(inputs[0])[0]), values_of(session.run(inputs[1])[0])};
  Outputs outputs = session.run(inputs[0]);
  const RunOptions options{Cancel()};
  for (size_t turn = 0; turn < 2; ++turn) session.run_into(inputs.at(turn), outputs);
  for (size_t turn = 0; turn < 4; ++turn) {
    EXPECT_EQ(first_watched_call([&] { session.run_into(inputs.at(turn % 2), outputs, options); }), "") << name;
    EXPECT_EQ(values_of(outputs[0]), wanted.at(turn % 2)) << name;
  }
}

TEST(Audio, AWarmRunAllocatesNothingAndNeverBlocks) {
  for (const auto& [name, network] : kNetworks) {
    for (const int64_t size : {int64_t{512}, int64_t{TENON_UNKNOWN}}) {
      const Scope op = Scope::graph();
      const Model model = op.build({{"y", network(op, op.input("x", TENON_F32, {size}))}});
      expect_quiet_runs(Session(Host(cpu_config("threads: 1")), model), name);
      expect_quiet_runs(Session(Host(cpu_config("threads: 2")), model, {.realtime = true}), name);
    }
  }
}

TEST(Audio, TheWatchSeesInsideTheLibrary) {
  const Session session(Host(cpu_config()), unary_model("Neg"));
  tenon_tensor* made = nullptr;
  EXPECT_NE(first_watched_call([&] { tenon_tensor_create(TENON_F32, {}, &made, nullptr); }), "");
  EXPECT_EQ(first_watched_call([&] { tenon_tensor_release(made); }), "free");
  const Host host(cpu_config());
  EXPECT_EQ(first_watched_call([&] { host.reset_peaks(); }), "pthread_mutex_lock");
}

}  // namespace
}  // namespace tenon::test
