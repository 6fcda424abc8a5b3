#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "run_inputs.hpp"
#include "setup.hpp"
#include "stopwatch.hpp"
#include "tenon/sdk/dtype.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

// A model gives logits for every token of a run, and a long prompt's would be larger than the model.
constexpr size_t kMostTokensInARun = 256;

// The port of one of these names, or else the first that suits.
template <class Suits>
tenon_port find_port(const std::vector<tenon_port>& ports, std::initializer_list<std::string_view> names,
                     const Suits& suits, const std::string& otherwise) {
  auto found = std::ranges::find_if(
      ports, [&](const tenon_port& port) { return suits(port) && std::ranges::count(names, port.name) != 0; });
  if (found == ports.end()) found = std::ranges::find_if(ports, suits);
  if (found == ports.end()) toolkit::refuse(otherwise);
  return *found;
}

template <class Score>
size_t best_of(size_t count, const Score& score) {
  size_t best = 0;
  float largest = -std::numeric_limits<float>::infinity();
  for (size_t i = 0; i < count; ++i) {
    const float own = score(i);
    if (own <= largest) continue;
    if (std::isnan(own)) toolkit::refuse("the model gave NaN for token ", i);
    best = i;
    largest = own;
  }
  return best;
}

class Decoder {
 public:
  Decoder(const Session& session, const RunInputs& given, const std::string& name)
      : session_(session), given_(given), inputs_(given.tensors()), options_{.state = session.state()} {
    const std::map<std::string, std::string> carries = options_.state->carries();
    const auto takes_tokens = [](const tenon_port& port) {
      const std::string_view own = port.name;
      return sdk::is_integer(port.dtype) && port.shape.rank == 2 && !own.ends_with("mask") && own != "position_ids";
    };
    const auto gives_logits = [&](const tenon_port& port) {
      return sdk::is_float(port.dtype) && !carries.contains(port.name);
    };
    tokens_ = find_port(session.model().inputs(), {"input_ids", "decoder_input_ids"}, takes_tokens,
                        name + " has no input for tokens, such as input_ids");
    logits_ = find_port(session.model().outputs(), {"logits"}, gives_logits, name + " has no output of logits").name;
    options_.outputs = {logits_};
    for (const auto& [output, input] : carries) first_only_.push_back(input);
  }

  // The likeliest token to follow.
  int64_t next(std::span<const int64_t> tokens) {
    const size_t most = tokens_.shape.dims[1] == 1 ? 1 : kMostTokensInARun;
    for (; tokens.size() > most; tokens = tokens.subspan(most)) run(tokens.first(most));
    const Tensor logits = run(tokens);
    const size_t size = toolkit::element_count(logits);
    if (size == 0 || logits.dims().empty()) toolkit::refuse("the logits are ", toolkit::type_text(logits));
    const auto count = static_cast<size_t>(logits.dims().back());
    const void* data = logits.bytes().data();
    const tenon_dtype dtype = logits.dtype();
    return static_cast<int64_t>(
        dtype == TENON_F32
            ? best_of(count, [=](size_t i) { return sdk::load<float>(data, size - count + i); })
            : best_of(count, [=](size_t i) { return sdk::load_as<float>(dtype, data, size - count + i); }));
  }

 private:
  Tensor run(std::span<const int64_t> tokens) try {
    const Tensor& ids = inputs_[tokens_.name] = Tensor(tokens_.dtype, {1, std::ssize(tokens)});
    for (size_t i = 0; i < tokens.size(); ++i) sdk::store_as(tokens_.dtype, ids.bytes().data(), i, tokens[i]);
    const Tensor logits = session_.run(inputs_, options_).named(logits_);
    for (const std::string& name : std::exchange(first_only_, {})) inputs_.erase(name);
    return logits;
  } catch (const Error& error) {
    given_.explain(error);
  }

  const Session& session_;
  const RunInputs& given_;
  Inputs inputs_;
  RunOptions options_;
  tenon_port tokens_{};
  std::string logits_;
  std::vector<std::string> first_only_;  // the user may give the state's first values
};

}  // namespace

void decode(const Arguments& arguments) {
  const Host host = make_host(arguments);
  const Model model = load_model(host, arguments);
  std::optional<Progress> progress("Preparing the model");
  const Session session = make_session(host, model, arguments);
  const RunInputs inputs(arguments, model, toolkit::Missing::kNothing);
  Decoder decoder(session, inputs, model_name(arguments));

  progress->set("Reading the prompt");
  const Stopwatch reading;
  std::vector<int64_t> tokens{decoder.next(arguments.tokens)};
  const double prefill_rate = 1000 * static_cast<double>(arguments.tokens.size()) / reading.milliseconds();
  progress->set("Decoding");
  const Stopwatch decoding;
  while (std::ssize(tokens) < arguments.count) tokens.push_back(decoder.next(std::span(tokens).last(1)));
  const double rate = tokens.size() > 1 ? 1000 * static_cast<double>(tokens.size() - 1) / decoding.milliseconds() : 0;
  progress.reset();

  const uint64_t peak = host.memory_use().peak_bytes;
  const BackendCounts counts = nodes_by_backend(session.nodes());
  if (arguments.json) {
    return print_json({{"tokens", tokens},
                       {"prefill_tokens_per_second", prefill_rate},
                       {"tokens_per_second", rate},
                       {"peak_bytes", peak},
                       {"nodes_by_backend", counts}});
  }
  std::cout << fmt::format("{}\n\n", fmt::join(tokens, ","));
  const auto text = [](double tokens_per_second) {
    return tokens_per_second > 0 ? fmt::format("{:.1f} tokens/s", tokens_per_second) : "";
  };
  print_table({{"PREFILL", "DECODING", "PEAK MEMORY"},
               {text(prefill_rate), text(rate), fmt::format("{:.1f} MB", static_cast<double>(peak) / 1e6)}});
  std::cout << "\nNodes: " << counts_text(counts) << '\n';
}

}  // namespace tenon::cli
