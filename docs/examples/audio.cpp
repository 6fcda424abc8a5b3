// Streams sound through a model that has state. The audio callback allocates nothing and takes no lock.
#include <cmath>
#include <iostream>
#include <tenon/tenon.hpp>

using tenon::Tensor;

constexpr int64_t kBlock = 128;
constexpr int64_t kTaps = 8;

// A moving average. Its state is the end of the last block. A model from a file is used in the same way.
tenon::Model low_pass() {
  const tenon::Scope op = tenon::Scope::graph();
  const Tensor sound = op.input("sound", TENON_F32, {1, 1, kBlock});
  const Tensor state = op.input("state", TENON_F32, {1, 1, kTaps - 1});
  const Tensor joined = op("Concat", {state, sound}, {{"axis", 2}});
  const Tensor taps({1, 1, kTaps}, std::vector<float>(kTaps, 1.0F / kTaps));
  const auto index = [](int64_t value) { return Tensor::list<int64_t>({value}); };
  return op.build({{"filtered", op("Conv", {joined, taps})},
                   {"next_state", op("Slice", {joined, index(kBlock), index(kBlock + kTaps - 1), index(2)})}});
}

class Effect {
 public:
  // Off the audio thread.
  explicit Effect(const tenon::Host& host) : session_(host, low_pass(), {.realtime = true}) {
    // An output can't be an input of the same run, so two states take turns.
    const std::array states{Tensor(TENON_F32, {1, 1, kTaps - 1}), Tensor(TENON_F32, {1, 1, kTaps - 1})};
    for (size_t turn = 0; turn < 2; ++turn) {
      inputs_[turn] = {{"sound", Tensor::borrow({1, 1, kBlock}, in_)}, {"state", states[turn]}};
      outputs_[turn] = {Tensor::borrow({1, 1, kBlock}, out_), states[1 - turn]};
    }
    session_.run_into(inputs_[0], outputs_[0]);  // the first run allocates its scratch memory
  }

  // On the audio thread.
  void process(std::span<float, kBlock> samples) {
    std::ranges::copy(samples, in_.begin());
    session_.run_into(inputs_[turn_], outputs_[turn_]);
    std::ranges::copy(out_, samples.begin());
    turn_ = 1 - turn_;
  }

 private:
  tenon::Session session_;
  std::array<float, kBlock> in_{};
  std::array<float, kBlock> out_{};
  std::array<tenon::Inputs, 2> inputs_;
  std::array<std::array<Tensor, 2>, 2> outputs_;
  size_t turn_ = 0;
};

int main() try {
  std::vector<float> dry(kBlock * 375);  // a second
  for (size_t i = 0; i < dry.size(); ++i) dry[i] = std::sin(static_cast<float>(i) * 0.3F);

  Effect effect{tenon::Host()};
  std::vector<float> wet = dry;
  for (size_t at = 0; at < wet.size(); at += kBlock) effect.process(std::span(wet).subspan(at).first<kBlock>());

  float worst = 0;
  for (size_t i = 0; i < dry.size(); ++i) {
    float sum = 0;
    for (size_t back = 0; back < kTaps && back <= i; ++back) sum += dry[i - back];
    worst = std::max(worst, std::abs(wet[i] - sum / kTaps));
  }
  std::cout << "The blocks differ from one pass over all the sound by " << worst << '\n';
  return worst < 1e-5F ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
