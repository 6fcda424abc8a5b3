#include "toolkit/sizes.hpp"

namespace tenon::toolkit {
namespace {

int64_t size_of(const std::string& word, const std::string& whole_text) {
  const int64_t size = whole_of(word).value_or(-1);
  if (size < 0) throw UsageError(concat("in ", quote(whole_text), ", ", quote(word), " is no size"));
  return size;
}

bool agree(std::span<const int64_t> declared, std::span<const int64_t> given) {
  return std::ranges::equal(declared, given, [](int64_t a, int64_t b) { return a == TENON_UNKNOWN || a == b; });
}

void fill_in(Dims& dims, const tenon_port& port, const std::map<std::string, int64_t>& sizes) {
  for (int64_t i = 0; i < port.shape.rank; ++i) {
    const auto found = sizes.find(port.dim_names[i]);
    int64_t& size = dims[static_cast<size_t>(i)];
    if (size == TENON_UNKNOWN && found != sizes.end()) size = found->second;
  }
}

}  // namespace

std::vector<tenon_port> all_inputs(const Model& model) {
  std::vector<tenon_port> ports = model.inputs();
  std::ranges::copy(model.optional_inputs(), std::back_inserter(ports));
  return ports;
}

Sizes::Sizes(const Model& model, const std::vector<std::string>& shapes, const std::vector<std::string>& dims) {
  for (const std::string& text : dims) set_dim(text, model.inputs());
  for (const std::string& text : shapes) set_shape(text, model);
}

void Sizes::set_dim(const std::string& text, const std::vector<tenon_port>& ports) {
  const size_t equals = text.rfind('=');
  const std::vector<std::string> value = words_of(text.substr(equals + 1), "");
  if (equals == std::string::npos || value.size() != 1)
    throw UsageError("a size is set as NAME=SIZE, such as batch=4, not " + quote(text));
  std::vector<std::string> names;
  for (const tenon_port& port : ports) {
    for (int64_t i = 0; i < port.shape.rank; ++i) {
      const std::string name = port.dim_names[i];
      if (port.shape.dims[i] == TENON_UNKNOWN && !name.empty() && std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
  }
  const std::string name = text.substr(0, equals);
  if (std::ranges::count(names, name) == 0) {
    throw UsageError(concat("the model has no free size called ", quote(name), "; ",
                            names.empty() ? "none has a name, so set a whole shape" : "it has " + joined(names)));
  }
  if (!set_.emplace(name, size_of(value[0], text)).second) throw UsageError(quote(name) + " is set twice");
}

void Sizes::set_shape(std::string text, const Model& model) {
  const std::vector<tenon_port> ports = all_inputs(model);
  const std::string whole_text = text;
  const std::optional<std::string> name = take_name(text, ports);
  if (!name && model.inputs().size() != 1)
    throw UsageError("a shape is set as NAME=SIZES, such as x=1x3x416x640, not " + quote(text));
  const auto port = name ? std::ranges::find(ports, *name, &tenon_port::name) : ports.begin();
  if (port == ports.end()) {
    std::vector<std::string> names;
    for (const tenon_port& each : model.inputs()) names.emplace_back(each.name);
    throw UsageError(concat("the model has no input ", quote(*name), "; it has ", joined(names)));
  }
  if (shapes_.contains(port->name)) throw UsageError("the shape of " + quote(port->name) + " is set twice");
  Dims dims;
  for (const std::string& word : words_of(text, ",xX*[]()")) dims.push_back(size_of(word, whole_text));
  if (const std::optional<Dims> declared = as_set(*port); declared && !agree(*declared, dims)) {
    throw UsageError(concat("input ", quote(port->name), " is ", type_text(port->dtype, *declared),
                            ", so its shape can't be ", dims));
  }
  for (int64_t i = 0; i < port->shape.rank; ++i) learnt_.emplace(port->dim_names[i], dims[static_cast<size_t>(i)]);
  learnt_.erase("");
  shapes_[port->name] = dims;
}

std::optional<Dims> Sizes::as_set(const tenon_port& port) const {
  if (const auto found = shapes_.find(port.name); found != shapes_.end()) return found->second;
  if (port.shape.rank == TENON_UNKNOWN) return std::nullopt;
  Dims dims(port.shape.dims, port.shape.dims + port.shape.rank);
  fill_in(dims, port, set_);
  return dims;
}

std::optional<Dims> Sizes::of(const tenon_port& port) const {
  std::optional<Dims> dims = as_set(port);
  if (dims) fill_in(*dims, port, learnt_);
  return dims;
}

void Sizes::learn(const tenon_port& port, const Tensor& tensor) {
  // What the model itself forbids is left to the library to word.
  if (port.shape.rank != TENON_UNKNOWN &&
      !agree({port.shape.dims, static_cast<size_t>(port.shape.rank)}, tensor.dims()))
    return;
  if (const std::optional<Dims> wanted = as_set(port); wanted && !agree(*wanted, tensor.dims())) {
    refuse("input ", quote(port.name), " is set to ", type_text(port.dtype, *wanted), ", and this is ",
           type_text(tensor), "; only pictures and recordings are scaled");
  }
  for (int64_t i = 0; i < port.shape.rank; ++i)
    learnt_.emplace(port.dim_names[i], tensor.dims()[static_cast<size_t>(i)]);
  learnt_.erase("");
}

Model Sizes::applied_to(const Model& model) const {
  if (shapes_.empty() && set_.empty()) return model;
  std::map<std::string, Dims> shapes;
  for (const tenon_port& port : model.inputs()) {
    if (const std::optional<Dims> dims = of(port)) shapes[port.name] = *dims;
  }
  return model.with_shapes(shapes);
}

}  // namespace tenon::toolkit
