#include "runtime/state.hpp"

#include "base/text.hpp"
#include "tenon/sdk/group_query_attention.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::core {
namespace {

using Kind = Carry::Kind;

size_t index_of(const std::vector<Port>& ports, const std::string& name) {
  return static_cast<size_t>(std::ranges::find(ports, name, &Port::name) - ports.begin());
}

// Growing by a quarter copies each row about five times in all.
int64_t roomy_capacity(int64_t rows) { return sdk::round_up<int64_t>(rows + rows / 4 + 16, 64); }

}  // namespace

// One run's operands.
class State::Step {
 public:
  Step(State& state, const Graph& graph, InputList inputs)
      : inputs(inputs.begin(), inputs.end()), state_(state), graph_(graph), made_(inputs.size()) {
    for (const Carry& carry : state.carries_) {
      slots_.push_back({index_of(graph.inputs, carry.input), index_of(graph.outputs, carry.output)});
      if (inputs[slots_.back().input] != nullptr && !state.held_.empty())
        invalid("input ", quote(carry.input), " is carried by the state, and can only be given while that is empty");
    }
    find_tokens();
    choose_capacity();
    for (size_t i = 0; i < slots_.size(); ++i) supply_carried(i);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Port& port = graph.inputs[i];
      if (is_token_mask(port)) {
        supply_mask(i);
      } else if (this->inputs[i] == nullptr) {
        if (state.hidden_tokens_ != 0 && port.name == "position_ids") reject_omission(port);
        supply(i, token_input(port, counted_tokens()));
      }
    }
  }

  // A cache that is appended to may be written in place. But a mask that hides more than the last one did puts the new
  // tokens on rows that are in use, which a run that fails must leave as they were.
  AppOptions options(AppOptions given) {
    kept_.assign(given.keep_on_device.begin(), given.keep_on_device.end());
    kept_.resize(graph_.outputs.size());
    replaced_.assign(given.replaced_inputs.begin(), given.replaced_inputs.end());
    replaced_.resize(graph_.outputs.size(), kNoInput);
    for (size_t i = 0; i < slots_.size(); ++i) {
      kept_[slots_[i].output] = 1;
      if (state_.carries_[i].kind == Kind::kAppended && hidden <= state_.hidden_tokens_)
        replaced_[slots_[i].output] = slots_[i].input;
    }
    given.keep_on_device = kept_;
    given.replaced_inputs = replaced_;
    return given;
  }

  // Takes the next state out of the results.
  Tensors take_results(std::span<Tensor> outputs) const {
    Tensors next;
    for (size_t i = 0; i < slots_.size(); ++i) {
      Tensor result = std::exchange(outputs[slots_[i].output], {});
      // The branch of a merged decoder that reads an encoder's cache gives back an empty one.
      const Tensor& before = *inputs[slots_[i].input];
      if (state_.carries_[i].kind == Kind::kSettled && result.bytes() == 0)
        result = state_.held_.empty() ? state_.copy_of(before) : before;
      next.push_back(std::move(result));
    }
    return next;
  }

  int64_t length_after(const Tensors& next) const {
    if (has_tokens_) return tokens_.end();
    const auto cache = std::ranges::find(state_.carries_, Kind::kGrowing, &Carry::kind);
    if (cache == state_.carries_.end()) return tokens_.first + 1;
    return rows_of(*cache, next[static_cast<size_t>(cache - state_.carries_.begin())]);
  }

  std::vector<const Tensor*> inputs;
  int64_t hidden = 0;  // tokens, by the mask

 private:
  struct Slot {
    size_t input;
    size_t output;
  };

  static int64_t rows_of(const Carry& carry, const Tensor& cache) {
    if (carry.axis >= cache.dims.size())
      invalid(quote(carry.input), " is ", sdk::type_text(cache.dtype, cache.dims), "; expected ", carry.dims.size(),
              " axes");
    return cache.dims[carry.axis];
  }

  [[noreturn]] static void reject_omission(const Port& port) {
    invalid("missing input ", quote(port.name), ", which the state can't make once a mask has hidden a token");
  }

  void supply(size_t input, Tensor tensor) { inputs[input] = &(made_[input] = std::move(tensor)); }

  bool is_the_apps(size_t input) const {
    return inputs[input] != nullptr && std::ranges::count(slots_, input, &Slot::input) == 0;
  }

  // Without an input of a usual name, an attention's tokens are along the second axis of the first input that has one.
  void find_tokens() {
    const std::vector<Carry>& carries = state_.carries_;
    const Tensor* tokens = nullptr;
    for (size_t i = inputs.size(); i-- > 0;) {
      if (!is_the_apps(i) || inputs[i]->dims.size() < 2 || describes_tokens(graph_.inputs[i])) continue;
      if (!has_tokens_ || holds_tokens(graph_.inputs[i])) tokens = inputs[i];
      has_tokens_ |= holds_tokens(graph_.inputs[i]);
    }
    if (tokens != nullptr) tokens_ = {tokens->dims[0], 0, tokens->dims[1]};
    has_tokens_ |= tokens != nullptr && std::ranges::count(carries, Kind::kAppended, &Carry::kind) != 0;
    tokens_.first = state_.length_;
    bool is_told = false;
    for (size_t i = 0; i < slots_.size(); ++i) {
      const Tensor* given = inputs[slots_[i].input];
      if (given == nullptr || !carries[i].has_token_rows()) continue;
      const int64_t rows = rows_of(carries[i], *given);
      if (std::exchange(is_told, true) && rows != tokens_.first && carries[i].kind == Kind::kAppended)
        invalid("input ", quote(carries[i].input), " has ", rows, " rows, and an earlier cache ", tokens_.first);
      tokens_.first = std::max(tokens_.first, rows);
    }
  }

  const TokenSpan& counted_tokens() const {
    if (!has_tokens_) invalid("the state can't tell how many tokens there are: no input is called input_ids");
    return tokens_;
  }

  // A free size is that of another input's axis of the same name, or else the batch.
  Tensor first_value(const Carry& carry, const Port& port) const {
    Dims dims = carry.dims;
    size_t guesses = 0;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      for (size_t i = 0; dims[axis] == kUnknown && !port.dim_names[axis].empty() && i < inputs.size(); ++i) {
        const std::vector<std::string>& names = graph_.inputs[i].dim_names;
        const auto same = static_cast<size_t>(std::ranges::find(names, port.dim_names[axis]) - names.begin());
        if (is_the_apps(i) && same < std::min(names.size(), inputs[i]->dims.size())) dims[axis] = inputs[i]->dims[same];
      }
      if (dims[axis] == kUnknown) dims[axis] = ++guesses == 1 ? tokens_.batch : kUnknown;
    }
    if (!port.ranked || guesses > 1 || port.dtype == TENON_STRING)
      invalid("missing input ", quote(port.name), " (", port.type_text(), "): the state can't tell its first value");
    Tensor zeros = Tensor::allocate(port.dtype, dims, state_.session_.host().own_memory());
    std::fill_n(zeros.data, zeros.bytes(), std::byte{0});
    return zeros;
  }

  // All caches get the same, also after a run that failed when only some had grown.
  void choose_capacity() {
    const int64_t needed = tokens_.end();
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < state_.held_.size(); ++i) {
      const Carry& carry = state_.carries_[i];
      if (carry.kind == Kind::kAppended && carry.dims[carry.axis] == 0)
        least = std::min(least, rows_of(carry, state_.held_[i]));
    }
    const int64_t anew = needed <= state_.least_capacity_ ? state_.least_capacity_ : roomy_capacity(needed);
    free_capacity_ = least != INT64_MAX && least >= needed ? least : anew;
  }

  void supply_carried(size_t index) {
    const Carry& carry = state_.carries_[index];
    const size_t input = slots_[index].input;
    const bool is_given = inputs[input] != nullptr;
    if (!state_.held_.empty()) inputs[input] = &state_.held_[index];
    if (inputs[input] == nullptr) supply(input, first_value(carry, graph_.inputs[input]));
    if (carry.kind != Kind::kAppended) return;

    const int64_t rows = rows_of(carry, *inputs[input]);
    const int64_t needed = counted_tokens().end();
    const int64_t fixed = carry.dims[carry.axis];
    if (fixed != 0 && needed > fixed)
      invalid("there would be ", needed, " tokens, and the model's cache has ", fixed, " rows");
    if (rows < tokens_.first) invalid("input ", quote(carry.input), " is missing, though another cache is given");
    const int64_t capacity = fixed != 0 ? fixed : free_capacity_;
    capacity_ = std::min(capacity_, capacity);
    // A padded mask has the first run make a cache of this size on its own device.
    if (rows == 0 && state_.pads_mask_) return;
    if (!is_given && rows == capacity) return;
    Tensor larger = state_.with_rows(*inputs[input], carry.axis, tokens_.first, capacity);
    if (state_.held_.empty()) return supply(input, std::move(larger));
    // The same rows serve whatever becomes of this run, and the old memory goes at once.
    state_.held_[index] = state_.beside(state_.held_[index], std::move(larger));
  }

  void supply_mask(size_t input) {
    const Port& port = graph_.inputs[input];
    if (inputs[input] == nullptr) {
      if (state_.hidden_tokens_ != 0) reject_omission(port);
      supply(input, token_input(port, counted_tokens()));
    } else {
      const Tensor& given = *inputs[input];
      if (given.dtype != port.dtype || given.dims.size() != 2) return;
      if (capacity_ != INT64_MAX && given.dims[1] != tokens_.end()) {
        invalid("input ", quote(port.name), " has ", given.dims[1], " columns; expected ", tokens_.end(),
                ", for the state's ", tokens_.first, " tokens and ", tokens_.count, " new ones");
      }
      hidden = hidden_tokens(in_host_memory(given));
    }
    if (state_.pads_mask_) supply(input, state_.with_rows(*inputs[input], 1, tokens_.end(), capacity_));
  }

  State& state_;
  const Graph& graph_;
  Tensors made_;             // by input
  std::vector<Slot> slots_;  // by carry
  TokenSpan tokens_;
  bool has_tokens_ = false;
  int64_t free_capacity_ = 0;     // of the caches whose size the model leaves free
  int64_t capacity_ = INT64_MAX;  // the least among the caches that are appended to
  std::vector<int32_t> kept_;
  std::vector<size_t> replaced_;
};

State::State(Session& session, std::vector<Carry> carries, int64_t capacity)
    : session_(session), carries_(std::move(carries)), least_capacity_(capacity) {
  if (capacity < 0 || capacity > INT32_MAX) invalid("the capacity is ", capacity, "; expected 0 to ", INT32_MAX);
  const Graph& ports = session.model().graph();
  if (carries_.empty()) carries_ = usual_carries(ports);
  if (carries_.empty())
    invalid(session.model().name(),
            " has no outputs and inputs with the usual names of a state, such as present and past");
  const Graph& graph = session.variant({})->graph;
  describe_carries(carries_, ports, graph);
  const auto mask = std::ranges::find_if(ports.inputs, is_token_mask);
  const auto attentions = std::ranges::count_if(graph.nodes, [](const Node& node) { return sdk::gqa::is_op(node.op); });
  pads_mask_ = mask != ports.inputs.end() && mask->dims[1] == kUnknown && attentions != 0 &&
               std::ranges::count(carries_, Kind::kAppended, &Carry::kind) == 2 * attentions &&
               may_pad_mask(graph, graph.inputs[index_of(graph.inputs, mask->name)].value);
  adopt_concat_caches();
}

void State::adopt_concat_caches() {
  CacheNames growing;
  for (const Carry& carry : carries_) {
    if (carry.kind != Kind::kGrowing) continue;
    if (carry.axis != 2 || carry.dims.size() != 4) return;
    growing[carry.input] = carry.output;
  }
  if (growing.empty() || !session_.variant({.concat_caches = growing})->appends_to_concat_caches) return;
  concat_caches_ = std::move(growing);
  pads_mask_ = false;
  for (Carry& carry : carries_) {
    if (carry.kind == Kind::kGrowing) carry.kind = Kind::kAppended;
  }
}

bool State::may_supply(const Port& input) const {
  return describes_tokens(input) || std::ranges::count(carries_, input.name, &Carry::input) != 0;
}

void State::require_sound() const {
  contributors_.require_trusted(session_.host());
  for (const Tensor& tensor : held_) {
    if (tensor.on_device != nullptr)
      with_context([] { return "the state"; }, [&] { tensor.on_device->require_alive(); });
  }
}

// On the device of `old`, if that has room.
Tensor State::beside(const Tensor& old, Tensor cache) const {
  if (old.on_device == nullptr) return cache;
  try {
    return uploaded(session_.host(), DeviceBuffer::of(*old.on_device).device(), cache);
  } catch (const Error& error) {
    if (error.status() == TENON_CANCELLED || error.status() == TENON_OVER_BUDGET) throw;
    return cache;
  }
}

Tensor State::copy_of(const Tensor& tensor) const {
  Tensor copy = Tensor::allocate(tensor.dtype, tensor.dims, session_.host().own_memory());
  copy_elements(tensor, copy);
  copy.own_text();
  return copy;
}

// In host memory, with `rows` along the axis, of which the first `kept` are the cache's and the rest are zeros.
Tensor State::with_rows(const Tensor& cache, size_t axis, int64_t kept, int64_t rows) const {
  Host& host = session_.host();
  const Tensor source = in_host_memory(cache);
  const sdk::AroundAxis around = sdk::around_axis(source.dims, static_cast<int64_t>(axis));
  Dims dims = source.dims;
  dims[axis] = rows;
  static_cast<const Limits&>(host.config()).check_tensor(source.dtype, dims);
  Tensor copy = Tensor::allocate(source.dtype, dims, host.own_memory());
  const int64_t row_bytes = around.inner * static_cast<int64_t>(sdk::dtype_size(source.dtype));
  for (int64_t i = 0; i < around.outer; ++i) {
    std::byte* end =
        std::copy_n(source.data + i * around.size * row_bytes, kept * row_bytes, copy.data + i * rows * row_bytes);
    std::fill_n(end, (rows - kept) * row_bytes, std::byte{0});
  }
  copy.own_text();
  return copy;
}

void State::run(Session::Variant& variant, InputList inputs, std::span<Tensor> outputs, const AppOptions& given,
                const std::function<void()>& finish) {
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  require_sound();
  if (!concat_caches_.empty() && !variant.appends_to_concat_caches)
    unsupported("the state can't append to its caches when these optional inputs are given");
  Step step(*this, variant.graph, inputs);
  AppOptions options = step.options(given);
  Contributors contributors = contributors_;
  options.contributors = &contributors;
  session_.run(variant, step.inputs, outputs, options);
  contributors.require_trusted(session_.host());
  Tensors next = step.take_results(outputs);
  const int64_t length = step.length_after(next);
  finish();
  held_ = std::move(next);
  length_ = length;
  hidden_tokens_ = step.hidden;
  contributors_ = std::move(contributors);
}

void State::truncate(int64_t length) {
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  if (length < 0 || length > length_)
    invalid("the state's length is ", length_.load(), ", so it can't be cut back to ", length);
  if (length == 0) {
    held_.clear();
    contributors_ = {};
    hidden_tokens_ = 0;
  } else if (require_sound(); length != length_) {
    Tensors shorter = held_;
    for (size_t i = 0; i < carries_.size(); ++i) {
      const Carry& carry = carries_[i];
      if (carry.kind == Kind::kAppended || carry.kind == Kind::kSettled) continue;
      if (carry.kind == Kind::kReplaced || carry.axis >= held_[i].dims.size() || held_[i].dims[carry.axis] != length_)
        invalid(quote(carry.input), " doesn't have a row for each token, so the state can only be reset");
      shorter[i] = beside(held_[i], with_rows(held_[i], carry.axis, length, length));
    }
    held_ = std::move(shorter);
  }
  length_ = length;
}

Tensor State::read(const std::string& name) const {
  const auto carry =
      std::ranges::find_if(carries_, [&](const Carry& each) { return each.input == name || each.output == name; });
  if (carry == carries_.end()) invalid("the state doesn't carry ", quote(name));
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  if (held_.empty()) fail(TENON_NOT_FOUND, "the state is empty");
  require_sound();
  const Tensor& tensor = held_[static_cast<size_t>(carry - carries_.begin())];
  if (carry->kind == Kind::kAppended) return with_rows(tensor, carry->axis, length_, length_);
  return copy_of(tensor);
}

}  // namespace tenon::core
