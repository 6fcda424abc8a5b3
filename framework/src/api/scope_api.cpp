#include "api/op_reader.hpp"
#include "api/run_call.hpp"
#include "base/text.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

// It has one of the first two.
struct ScopeView {
  std::shared_ptr<Eager> eager;
  std::shared_ptr<Recording> recording;
  std::string prefix;
  std::vector<Symbol> after;
  std::shared_ptr<Host> host;  // that of the eager scope that it is or is in, if any
};

Recording& recording_of(const ScopeView& scope) {
  if (!scope.recording) invalid("the scope is eager, and has no graph");
  return *scope.recording;
}

std::string node_name(const ScopeView& scope, const tenon_op& op) {
  return scope.prefix + (op.name != nullptr ? required_name(op.name, "the node's name") : op.op);
}

void record_op(const ScopeView& scope, const tenon_op& op, std::span<tenon_tensor*> outputs) {
  if (std::ranges::count(outputs, nullptr) != std::ssize(outputs)) invalid("in a graph, no output can be given");
  OpCall call = read_op(op, scope.host.get());
  call.name = scope.recording->unique_name(node_name(scope, op));
  call.output_count = outputs.size();
  call.after = scope.after;
  std::vector<std::unique_ptr<tenon_tensor>> made;
  for (Symbol& symbol : scope.recording->add_op(call))
    made.push_back(std::make_unique<tenon_tensor>(std::move(symbol)));
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = made[i].release();
}

void run_op(const ScopeView& scope, const tenon_op& op, std::span<tenon_tensor*> outputs,
            const tenon_run_options* options) {
  if (read_options(options).state != nullptr) invalid("a state serves a session's runs, and no single op");
  const std::span given(op.inputs, op.input_count);
  RunCall call(
      given.size() - static_cast<size_t>(std::ranges::count(given, nullptr)), outputs, options,
      [&op](bool is_output, size_t index) { return concat(is_output ? "output " : "input ", index, " of ", op.op); });
  size_t next = 0;
  for (const tenon_tensor* input : given) {
    if (input != nullptr) call.set_input(next++, *input);
  }
  call.separate_operands();
  call.keep_on_device_by_default();
  KeyWriter key;
  write_key(op, key);
  key.add_text(scope.prefix);
  key.add_text(text_or_empty(op.name));
  key.add_number(std::ssize(outputs));
  const auto describe = [&] {
    OpCall described = read_op(op, scope.host.get());
    described.name = node_name(scope, op);
    described.output_count = outputs.size();
    return described;
  };
  scope.eager->run(key, std::cref(describe), call.inputs(), call.results(), call.options());
  call.hand_over();
}

}  // namespace

struct tenon_scope : CountedInProcess {
  explicit tenon_scope(ScopeView given) : view(std::move(given)) {}
  ScopeView view;
};

tenon_status TENON_CALL tenon_scope_create_eager(const tenon_host* host, const tenon_session_options* options,
                                                 tenon_scope** out_scope, tenon_error** error) {
  return api_create(out_scope, error, [&] {
    const std::shared_ptr<Host> current = required(host, "the host").current();
    return std::make_unique<tenon_scope>(
        ScopeView{.eager = std::make_shared<Eager>(current, session_options(options)), .host = current});
  });
}

tenon_status TENON_CALL tenon_scope_create_graph(const tenon_scope* outer, tenon_scope** out_scope,
                                                 tenon_error** error) {
  return api_create(out_scope, error, [&] {
    const ScopeView around = outer != nullptr ? outer->view : ScopeView();
    return std::make_unique<tenon_scope>(
        ScopeView{nullptr, std::make_shared<Recording>(around.recording), around.prefix, {}, around.host});
  });
}

tenon_status TENON_CALL tenon_scope_within(const tenon_scope* scope, const char* name, tenon_scope** out_scope,
                                           tenon_error** error) {
  return api_create(out_scope, error, [&] {
    ScopeView view = required(scope, "the scope").view;
    view.prefix += required_name(name, "the name");
    if (view.recording) view.prefix = view.recording->unique_name(view.prefix);
    view.prefix += '/';
    return std::make_unique<tenon_scope>(std::move(view));
  });
}

// Eagerly, whatever made the tensors has run already.
tenon_status TENON_CALL tenon_scope_after(const tenon_scope* scope, const tenon_tensor* const* tensors, size_t count,
                                          tenon_scope** out_scope, tenon_error** error) {
  return api_create(out_scope, error, [&] {
    ScopeView view = required(scope, "the scope").view;
    for (const tenon_tensor* tensor : required_list(tensors, count, "the list of tensors")) {
      if (!required(tensor, "a tensor").is_symbol()) continue;
      recording_of(view);
      view.after.push_back(tensor->symbol);
    }
    return std::make_unique<tenon_scope>(std::move(view));
  });
}

tenon_status TENON_CALL tenon_scope_apply(tenon_scope* scope, const tenon_op* op, tenon_tensor** outputs,
                                          size_t output_count, const tenon_run_options* options, tenon_error** error) {
  return api_call(error, [&] {
    const ScopeView& view = required(scope, "the scope").view;
    const tenon_op given = read_options(&required(op, "the op"));
    required_text(given.op, "the op's name");
    required_list(given.inputs, given.input_count, "the list of inputs");
    if (output_count == 0) invalid(given.op, ": no output is asked for");
    const std::span results = required_list(outputs, output_count, "the list of outputs");
    view.eager ? run_op(view, given, results, options) : record_op(view, given, results);
  });
}

tenon_status TENON_CALL tenon_scope_input(tenon_scope* scope, const char* name, tenon_dtype dtype, tenon_shape shape,
                                          tenon_tensor** out_tensor, tenon_error** error) {
  return api_create(out_tensor, error, [&] {
    Recording& recording = recording_of(required(scope, "the scope").view);
    Value value{required_name(name, "the input's name"), dtype, shape.rank != TENON_UNKNOWN && !is_container(dtype)};
    with_context([&] { return "input " + quote(name); },
                 [&] {
                   checked_dims(dtype & ~(kSequence | kOptional),
                                {value.ranked ? std::min<int64_t>(shape.rank, 0) : 0, nullptr});
                   if (value.ranked)
                     value.dims = required_list(shape.dims, static_cast<size_t>(shape.rank), "shape.dims");
                   if (std::ranges::any_of(value.dims, [](int64_t size) { return size < kUnknown; }))
                     invalid("a dimension is negative");
                   sdk::element_count(value.dims);
                 });
    return std::make_unique<tenon_tensor>(recording.add_input(std::move(value)));
  });
}

tenon_status TENON_CALL tenon_scope_build(const tenon_scope* scope, const tenon_input* outputs, size_t count,
                                          tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    Recording& recording = recording_of(required(scope, "the scope").view);
    if (count == 0) invalid("the graph has no outputs");
    std::vector<std::pair<std::string, Operand>> named;
    for (const tenon_input& output : required_list(outputs, count, "the list of outputs")) {
      named.emplace_back(output.name != nullptr ? required_name(output.name, "an output's name") : "",
                         operand_of(&required(output.tensor, "an output")));
    }
    Recorded recorded = recording.finish(named);
    auto model = std::make_unique<tenon_model>(std::make_shared<const Model>(std::move(recorded.graph)));
    model->captured = std::move(recorded.captured);
    return model;
  });
}

TENON_DEFINE_COUNTING(tenon_scope)
