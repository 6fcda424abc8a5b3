#include "api/handles.hpp"
#include "base/text.hpp"
#include "formats/download.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

std::atomic<int64_t> last_model_serial{0};

Limits limits_of(const tenon_config* config) {
  return config != nullptr ? static_cast<const Limits&>(config->config) : Limits();
}

FileAccess access_of(const tenon_config* config) {
  return config != nullptr && config->config.model_files == "map" ? FileAccess::kMap : FileAccess::kCopy;
}

std::shared_ptr<const Model> read_model(std::shared_ptr<ModelFiles> files, const tenon_config* config) {
  files->limits = limits_of(config);
  return std::make_shared<const Model>(std::move(files));
}

}  // namespace

tenon_model::tenon_model(std::shared_ptr<const Model> given) : model(std::move(given)), serial(++last_model_serial) {
  const auto describe = [&](const Port& port) {
    const auto list_of = [&](const std::vector<std::string>& texts) {
      std::vector<const char*>& list = dim_texts.emplace_back(port.dims.size(), "");
      if (texts.size() == list.size()) std::ranges::transform(texts, list.begin(), &std::string::c_str);
      return list.data();
    };
    const auto found = model->info().denotations.find(port.name);
    const bool is_declared = found != model->info().denotations.end();
    const tenon_shape shape = port.ranked ? sdk::shape_of(port.dims) : tenon_shape{TENON_UNKNOWN, nullptr};
    return tenon_port{sizeof(tenon_port),
                      port.dtype,
                      port.name.c_str(),
                      shape,
                      list_of(port.dim_names),
                      is_declared ? found->second.whole.c_str() : "",
                      is_declared ? list_of(found->second.axes) : list_of({})};
  };
  for (const Port& port : model->graph().inputs) inputs.push_back(describe(port));
  for (const Port& port : model->optional_inputs()) optional_inputs.push_back(describe(port));
  for (const Port& port : model->graph().outputs) outputs.push_back(describe(port));
  for (const auto& [key, value] : model->info().metadata) metadata.push_back({key.c_str(), value.c_str()});
}

const std::shared_ptr<const Model>& tenon_model::whole() const {
  if (!captured.empty()) invalid("the model is a body that reads tensors of its outer scope, and can't run by itself");
  return model;
}

tenon_status TENON_CALL tenon_model_load(const char* path, const tenon_config* config, tenon_model** out_model,
                                         tenon_error** error) {
  return api_create(out_model, error, [&] {
    return std::make_unique<tenon_model>(
        read_model(ModelFiles::open_model(required_path(path), access_of(config)), config));
  });
}

tenon_status TENON_CALL tenon_model_load_bytes(const void* data, size_t bytes, const tenon_config* config,
                                               tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    return std::make_unique<tenon_model>(read_model(ModelFiles::copy_of(required_bytes(data, bytes, "data")), config));
  });
}

tenon_status TENON_CALL tenon_model_borrow(const tenon_model_memory* memory, const tenon_config* config,
                                           tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    const tenon_model_memory given = read_options(&required(memory, "the model's memory"));
    std::map<std::string, std::string_view> data;
    for (const tenon_data_file& file :
         required_list(given.data_files, given.data_file_count, "the list of data files")) {
      const std::string location = required_name(file.location, "a data file's location");
      if (!data.emplace(location, required_bytes(file.data, file.bytes, "a data file's data")).second)
        invalid("the data file ", quote(location), " is given twice");
    }
    const auto loan = std::make_shared<Loan>();
    const auto files = ModelFiles::borrow(required_bytes(given.data, given.bytes, "data"), data,
                                          path_from_utf8(text_or_empty(given.data_folder)), access_of(config), loan);
    files->skips_unknown_initializers = given.skips_unknown_initializers != 0;
    for (const tenon_initializer& each :
         required_list(given.initializers, given.initializer_count, "the list of initializers")) {
      const std::string name = required_name(each.name, "an initializer's name");
      const Tensor tensor = in_host_memory(required(each.tensor, "an initializer's tensor").elements());
      if (!files->initializers.emplace(name, tensor).second)
        invalid("the initializer ", quote(name), " is given twice");
    }
    auto model = std::make_unique<tenon_model>(read_model(files, config));
    loan->arm(given.release, given.context);
    return model;
  });
}

tenon_status TENON_CALL tenon_model_fetch(const tenon_request* request, const tenon_download_options* options,
                                          tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    const tenon_download_options given = read_options(options);
    const Download download{fetcher_of(given.platform),
                            request_of(request),
                            std::string(text_or_empty(given.sha256)),
                            expand_path(text_or_empty(given.cache_dir)),
                            static_cast<uint64_t>(limits_of(given.config).max_download_mb) << 20,
                            access_of(given.config)};
    return std::make_unique<tenon_model>(std::static_pointer_cast<const Model>(fetch_model(
        download, [&](std::shared_ptr<ModelFiles> files) { return read_model(std::move(files), given.config); })));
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

size_t TENON_CALL tenon_model_optional_input_count(const tenon_model* model) {
  return model != nullptr ? model->optional_inputs.size() : 0;
}

const tenon_port* TENON_CALL tenon_model_optional_input(const tenon_model* model, size_t index) {
  return index < tenon_model_optional_input_count(model) ? &model->optional_inputs[index] : nullptr;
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

const char* TENON_CALL tenon_model_field(const tenon_model* model, const char* name) {
  if (model == nullptr) return nullptr;
  const auto& fields = model->model->info().fields;
  const auto found = fields.find(text_or_empty(name));
  return found != fields.end() ? found->second.c_str() : nullptr;
}

size_t TENON_CALL tenon_model_metadata_count(const tenon_model* model) {
  return model != nullptr ? model->metadata.size() : 0;
}

const tenon_pair* TENON_CALL tenon_model_metadata(const tenon_model* model, size_t index) {
  return index < tenon_model_metadata_count(model) ? &model->metadata[index] : nullptr;
}

tenon_status TENON_CALL tenon_model_with_shapes(const tenon_model* model, const tenon_shape* shapes, size_t count,
                                                tenon_model** out_model, tenon_error** error) {
  return api_create(out_model, error, [&] {
    const Model& whole = *required(model, "the model").whole();
    const std::vector<Port>& ports = whole.graph().inputs;
    if (count != ports.size()) invalid("the model has ", ports.size(), " inputs, and ", count, " shapes are given");
    InputShapes named;
    for (auto port = ports.begin(); const tenon_shape& shape : required_list(shapes, count, "the list of shapes")) {
      const std::string& name = port++->name;
      if (shape.rank == TENON_UNKNOWN) continue;
      if (shape.rank < 0) invalid("the shape for input ", quote(name), " has a rank of ", shape.rank);
      named[name].assign(required_list(shape.dims, static_cast<size_t>(shape.rank), "a shape's sizes"));
    }
    return std::make_unique<tenon_model>(std::make_shared<const Model>(whole.with_shapes(named)));
  });
}

size_t TENON_CALL tenon_model_node_count(const tenon_model* model) {
  return model != nullptr ? model->model->graph().nodes.size() : 0;
}

const char* TENON_CALL tenon_model_node_op(const tenon_model* model, size_t index) {
  return index < tenon_model_node_count(model) ? model->model->graph().nodes[index].op.c_str() : nullptr;
}

const char* TENON_CALL tenon_model_node_name(const tenon_model* model, size_t index) {
  if (index >= tenon_model_node_count(model)) return nullptr;
  const Graph& graph = model->model->graph();
  const Node& node = graph.nodes[index];
  return (node.name.empty() && node.output() != kNoValue ? graph.values[node.output()].name : node.name).c_str();
}

tenon_status TENON_CALL tenon_model_prefix(const tenon_model* model, size_t node_count, tenon_model** out_model,
                                           tenon_error** error) {
  return api_create(out_model, error, [&] {
    return std::make_unique<tenon_model>(
        std::make_shared<const Model>(required(model, "the model").whole()->prefix(node_count)));
  });
}

TENON_DEFINE_COUNTING(tenon_model)
