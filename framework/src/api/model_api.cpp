#include "api/handles.hpp"
#include "formats/download.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

std::atomic<int64_t> last_model_serial{0};

std::unique_ptr<tenon_model> read_model(std::shared_ptr<ModelFiles> files, const tenon_config* config) {
  files->limits = config != nullptr ? static_cast<const Limits&>(config->config) : Limits();
  return std::make_unique<tenon_model>(std::make_shared<const Model>(std::move(files)));
}

}  // namespace

tenon_model::tenon_model(std::shared_ptr<const Model> given) : model(std::move(given)), serial(++last_model_serial) {
  const auto describe = [&](const Port& port) {
    std::vector<const char*>& names = dim_names.emplace_back();
    for (const std::string& name : port.dim_names) names.push_back(name.c_str());
    const tenon_shape shape = port.ranked ? sdk::shape_of(port.dims) : tenon_shape{TENON_UNKNOWN, nullptr};
    return tenon_port{sizeof(tenon_port), port.dtype, port.name.c_str(), shape, names.data()};
  };
  for (const Port& port : model->graph().inputs) inputs.push_back(describe(port));
  for (const Port& port : model->graph().outputs) outputs.push_back(describe(port));
  for (const auto& [key, value] : model->info().metadata) metadata.push_back({key.c_str(), value.c_str()});
}

const std::shared_ptr<const Model>& tenon_model::whole() const {
  if (!captured.empty()) invalid("the model is a body that reads tensors of its outer scope, and can't run by itself");
  return model;
}

tenon_status TENON_CALL tenon_model_load(const char* path, const tenon_config* config, tenon_model** out_model,
                                         tenon_error** error) {
  return api_create(out_model, error, [&] { return read_model(ModelFiles::open(required_path(path)), config); });
}

tenon_status TENON_CALL tenon_model_load_bytes(const void* data, size_t bytes, const tenon_config* config,
                                               tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error,
                    [&] { return read_model(ModelFiles::copy_of(required_bytes(data, bytes, "data")), config); });
}

tenon_status TENON_CALL tenon_model_fetch(const tenon_request* request, const tenon_download_options* options,
                                          tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    const tenon_download_options given = read_options(options);
    std::unique_ptr<tenon_model> model;
    fetch_model({fetcher_of(given.platform), request_of(request), std::string(text_or_empty(given.sha256)),
                 path_from_utf8(text_or_empty(given.cache_dir))},
                [&](std::shared_ptr<ModelFiles> files) { model = read_model(std::move(files), given.config); });
    return model;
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

int64_t TENON_CALL tenon_model_opset(const tenon_model* model) {
  return model != nullptr ? model->model->info().opset : 0;
}

const char* TENON_CALL tenon_model_producer(const tenon_model* model) {
  return model != nullptr ? model->model->info().producer.c_str() : nullptr;
}

const char* TENON_CALL tenon_model_description(const tenon_model* model) {
  return model != nullptr ? model->model->info().description.c_str() : nullptr;
}

int64_t TENON_CALL tenon_model_version(const tenon_model* model) {
  return model != nullptr ? model->model->info().version : 0;
}

size_t TENON_CALL tenon_model_metadata_count(const tenon_model* model) {
  return model != nullptr ? model->metadata.size() : 0;
}

const tenon_pair* TENON_CALL tenon_model_metadata(const tenon_model* model, size_t index) {
  return index < tenon_model_metadata_count(model) ? &model->metadata[index] : nullptr;
}

TENON_DEFINE_COUNTING(tenon_model)
