// Models. See tenon/c/model.h.
#pragma once

#include "tenon/cpp/config.hpp"
#include "tenon/cpp/platform.hpp"
#include "tenon/cpp/task.hpp"
#include "tenon/cpp/tensor.hpp"

namespace tenon {

struct DownloadOptions {
  Platform platform{};
  std::string sha256{};
  FilePath cache_dir{""};
  std::optional<Config> config{};
};

// A model in the app's memory. The bytes must stay unchanged for as long as Tenon holds `owner`.
struct ModelMemory {
  std::span<const std::byte> bytes{};
  std::map<std::string, std::span<const std::byte>> data_files{};  // by location
  FilePath data_folder{""};
  std::shared_ptr<const void> owner{};
  std::map<std::string, Tensor> initializers{};  // in place of the model's own
  bool skips_unknown_initializers = false;
};

class Model : public detail::Handle<tenon_model, tenon_model_retain, tenon_model_release> {
 public:
  Model() = default;
  explicit Model(const FilePath& path, const std::optional<Config>& config = {}) {
    detail::call(tenon_model_load, path.c_str(), config ? config->get() : nullptr, receive());
  }
  explicit Model(std::span<const std::byte> bytes, const std::optional<Config>& config = {}) {
    detail::call(tenon_model_load_bytes, bytes.data(), bytes.size(), config ? config->get() : nullptr, receive());
  }

  explicit Model(tenon_model* adopted) : Handle(adopted) {}

  static Model borrow(const ModelMemory& memory, const std::optional<Config>& config = {}) {
    using Owner = std::shared_ptr<const void>;
    std::vector<tenon_data_file> files;
    files.reserve(memory.data_files.size());
    for (const auto& [location, bytes] : memory.data_files)
      files.push_back({location.c_str(), bytes.data(), bytes.size()});
    std::vector<tenon_initializer> initializers;
    initializers.reserve(memory.initializers.size());
    for (const auto& [name, tensor] : memory.initializers) initializers.push_back({name.c_str(), tensor.get()});
    auto owner = std::make_unique<Owner>(memory.owner);
    const tenon_model_memory abi{sizeof(tenon_model_memory),
                                 memory.bytes.data(),
                                 memory.bytes.size(),
                                 files.data(),
                                 files.size(),
                                 memory.data_folder.c_str(),
                                 [](void* context) { delete static_cast<Owner*>(context); },
                                 owner.get(),
                                 initializers.data(),
                                 initializers.size(),
                                 memory.skips_unknown_initializers ? 1 : 0};
    tenon_model* model = nullptr;
    detail::call(tenon_model_borrow, &abi, config ? config->get() : nullptr, &model);
    static_cast<void>(owner.release());
    return Model(model);
  }

  static Model fetch(const Request& request, const DownloadOptions& options = {}) {
    const std::vector<tenon_pair> headers = detail::pairs_of(request.headers);
    const tenon_request abi = detail::abi_of(request, headers);
    const tenon_download_options download{sizeof(tenon_download_options), options.platform.get(),
                                          options.sha256.c_str(), options.cache_dir.c_str(),
                                          options.config ? options.config->get() : nullptr};
    tenon_model* model = nullptr;
    detail::call(tenon_model_fetch, &abi, &download, &model);
    return Model(model);
  }

  static Task<Model> fetch_async(Request request, DownloadOptions options = {}, TaskOptions<Model> task = {}) {
    return start_task([request = std::move(request), options = std::move(options)] { return fetch(request, options); },
                      std::move(task));
  }

  // A port's text and shape live as long as the model.
  std::vector<tenon_port> inputs() const { return ports(tenon_model_input); }
  std::vector<tenon_port> optional_inputs() const { return ports(tenon_model_optional_input); }
  std::vector<tenon_port> outputs() const { return ports(tenon_model_output); }
  int64_t opset() const { return tenon_model_opset(get()); }
  std::string producer() const { return tenon_model_producer(get()); }
  std::string description() const { return tenon_model_description(get()); }
  int64_t version() const { return tenon_model_version(get()); }

  std::optional<std::string> field(const std::string& name) const {
    const char* text = tenon_model_field(get(), name.c_str());
    return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
  }

  std::map<std::string, std::string> metadata() const {
    std::map<std::string, std::string> all;
    for (size_t i = 0; const tenon_pair* entry = tenon_model_metadata(get(), i); ++i) all[entry->name] = entry->value;
    return all;
  }

  // By input. Those that aren't named stay as they are.
  Model with_shapes(const std::map<std::string, std::vector<int64_t>>& shapes) const {
    const std::vector<tenon_port> all = inputs();
    std::vector<tenon_shape> list(all.size(), {TENON_UNKNOWN, nullptr});
    for (const auto& [name, dims] : shapes) {
      const auto port = std::ranges::find(all, name, &tenon_port::name);
      if (port == all.end()) throw Error(TENON_INVALID, "the model has no input \"" + name + '"');
      list[static_cast<size_t>(port - all.begin())] = detail::shape_of(dims);
    }
    Model model;
    detail::call(tenon_model_with_shapes, get(), list.data(), list.size(), model.receive());
    return model;
  }

  size_t node_count() const { return tenon_model_node_count(get()); }
  std::string node_op(size_t index) const { return node_text(tenon_model_node_op(get(), index)); }
  std::string node_name(size_t index) const { return node_text(tenon_model_node_name(get(), index)); }

  Model prefix(size_t node_count) const {
    Model model;
    detail::call(tenon_model_prefix, get(), node_count, model.receive());
    return model;
  }

 private:
  static std::string node_text(const char* text) {
    if (text == nullptr) throw Error(TENON_INVALID, "the index is past the model's last node");
    return text;
  }

  std::vector<tenon_port> ports(decltype(&tenon_model_input) at) const {
    std::vector<tenon_port> list;
    while (const tenon_port* port = at(get(), list.size())) list.push_back(*port);
    return list;
  }
};

}  // namespace tenon
