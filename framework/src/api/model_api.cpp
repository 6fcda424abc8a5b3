#include "api/handles.hpp"

using namespace tenon;
using namespace tenon::core;

tenon_model::tenon_model(std::shared_ptr<ModelFiles> files) : model(std::make_shared<const Model>(std::move(files))) {
  const auto describe = [&](const Port& port) {
    std::vector<const char*>& names = dim_names.emplace_back();
    for (const std::string& name : port.dim_names) names.push_back(name.c_str());
    const tenon_shape shape = port.ranked ? sdk::shape_of(port.dims) : tenon_shape{TENON_UNKNOWN, nullptr};
    return tenon_port{sizeof(tenon_port), port.dtype, port.name.c_str(), shape, names.data()};
  };
  for (const Port& port : model->graph().inputs) inputs.push_back(describe(port));
  for (const Port& port : model->graph().outputs) outputs.push_back(describe(port));
}

tenon_status TENON_CALL tenon_model_load(const char* path, tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error,
                    [&] { return std::make_unique<tenon_model>(ModelFiles::open(required_path(path))); });
}

tenon_status TENON_CALL tenon_model_load_bytes(const void* data, size_t bytes, tenon_model** out_model,
                                               tenon_error** error) {
  return api_create(out_model, error, [&] {
    const auto* begin = static_cast<const char*>(data);
    if (bytes != 0) required(begin, "data");
    return std::make_unique<tenon_model>(ModelFiles::copy_of({begin, bytes}));
  });
}

size_t TENON_CALL tenon_model_input_count(const tenon_model* model) {
  return model != nullptr ? model->inputs.size() : 0;
}

size_t TENON_CALL tenon_model_output_count(const tenon_model* model) {
  return model != nullptr ? model->outputs.size() : 0;
}

const tenon_port* TENON_CALL tenon_model_input(const tenon_model* model, size_t index) {
  return index < tenon_model_input_count(model) ? &model->inputs[index] : nullptr;
}

const tenon_port* TENON_CALL tenon_model_output(const tenon_model* model, size_t index) {
  return index < tenon_model_output_count(model) ? &model->outputs[index] : nullptr;
}

int64_t TENON_CALL tenon_model_opset(const tenon_model* model) { return model != nullptr ? model->model->opset() : 0; }

const char* TENON_CALL tenon_model_producer(const tenon_model* model) {
  return model != nullptr ? model->model->producer().c_str() : nullptr;
}

TENON_DEFINE_COUNTING(tenon_model)
