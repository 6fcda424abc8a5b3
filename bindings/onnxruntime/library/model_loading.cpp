#include "library/model_loading.hpp"

#include <fstream>

#include "library/ort_format.hpp"

namespace tenon::ort {
namespace {

using Path = std::filesystem::path;
using Bytes = std::vector<std::byte>;

constexpr const char* kDataFolderKey = "session.model_external_initializers_file_folder_path";

Bytes bytes_of(const ModelSource& source) {
  if (const auto* given = std::get_if<std::span<const std::byte>>(&source)) return {given->begin(), given->end()};
  const Path& path = std::get<Path>(source);
  std::error_code error;
  const uintmax_t size = file_size(path, error);
  if (error) fail(ORT_NO_SUCHFILE, "Load model from ", FilePath(path).c_str(), " failed: ", error.message());
  Bytes bytes(size);
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    fail(ORT_FAIL, FilePath(path).c_str(), " can't be read");
  return bytes;
}

// ONNX Runtime seeks the data of a model in memory in the working directory.
Path data_folder_of(const ModelSource& source, const OrtSessionOptions& options) {
  if (const Path* path = std::get_if<Path>(&source)) return absolute(*path).parent_path();
  const std::string given = options.entry(kDataFolderKey);
  return absolute(Path(given.empty() ? u8"." : std::u8string(given.begin(), given.end())));
}

// The client may free all that it gave once the session is made, but for its shared initializers.
Model assembled(const ModelSource& source, const OrtSessionOptions& options, const Config& config) {
  struct Kept {
    Bytes model;
    std::map<std::string, Bytes> data_files;
    std::map<std::string, ValuePtr> initializers;
  };
  const auto kept = std::make_shared<Kept>(Kept{bytes_of(source), {}, options.shared_initializers});
  ModelMemory memory{.bytes = kept->model, .data_folder = data_folder_of(source, options), .owner = kept};
  for (const auto& [location, bytes] : options.data_files)
    memory.data_files[location] = kept->data_files[location] = {bytes.begin(), bytes.end()};
  for (const auto& [name, value] : options.external_initializers) memory.initializers[name] = value->tensor().copy();
  for (const auto& [name, value] : options.shared_initializers)
    memory.initializers[name] = value->tensor().shared() ? value->tensor().shared() : value->tensor().copy();
  // One set of shared initializers may serve several models.
  memory.skips_unknown_initializers = !options.shared_initializers.empty();
  return Model::borrow(memory, config);
}

bool replaces_weights(const OrtSessionOptions& options) {
  return !options.shared_initializers.empty() || !options.external_initializers.empty() || !options.data_files.empty();
}

// Tenon's own copy is the best, since it can give back the pages that plugins have packed.
Model read(const ModelSource& source, const OrtSessionOptions& options, const Config& config) {
  if (replaces_weights(options)) return assembled(source, options, config);
  if (const Path* path = std::get_if<Path>(&source)) return Model(*path, config);
  try {
    return Model(std::get<std::span<const std::byte>>(source), config);
  } catch (const Error& error) {
    if (error.status() != TENON_UNSUPPORTED) throw;
    return assembled(source, options, config);  // it may have external data
  }
}

// Clients know these failures by their codes and their first words.
Model read_or_explain(const ModelSource& source, const OrtSessionOptions& options, const Config& config) {
  const Path* path = std::get_if<Path>(&source);
  if (path == nullptr && std::get<std::span<const std::byte>>(source).empty())
    invalid("No graph was found in the protobuf.");
  try {
    return read(source, options, config);
  } catch (const Error& error) {
    const std::string heading = path != nullptr ? concat("Load model from ", FilePath(*path).c_str(), " failed: ") : "";
    if (std::string_view(error.what()).find("not an ONNX model") != std::string_view::npos)
      fail(ORT_INVALID_PROTOBUF, heading, "Protobuf parsing failed. ", error.what());
    if (error.status() == TENON_INVALID) fail(ORT_INVALID_GRAPH, heading, error.what());
    throw Error(error.status(), heading + error.what());
  }
}

Model with_sizes(const Model& model, const OrtSessionOptions& options) {
  std::map<std::string, std::vector<int64_t>> shapes;
  for (const tenon_port& port : model.inputs()) {
    std::vector<int64_t> dims(sdk::dims_of(port.shape).begin(), sdk::dims_of(port.shape).end());
    for (size_t i = 0; i < dims.size(); ++i) {
      const auto fix = [&](const std::map<std::string, int64_t>& sizes, const std::string& key) {
        const auto found = sizes.find(key);
        if (key.empty() || found == sizes.end()) return;
        if (found->second < 0 || !sdk::may_equal(dims[i], found->second))
          invalid("axis ", i, " of input \"", port.name, "\" can't have the size ", found->second, " that ", key,
                  " is given");
        dims[i] = found->second;
        shapes[port.name] = dims;
      };
      fix(options.sizes_by_denotation, lower_case(port.dim_denotations[i]));
      fix(options.sizes_by_name, port.dim_names[i]);
    }
  }
  return shapes.empty() ? model : model.with_shapes(shapes);
}

// Tenon optimises a model each time that it loads it, so the model as it came serves as well as any.
void save(const ModelSource& source, const OrtSessionOptions& options, const Config& config) {
  const Path& target = options.saved_model;
  const auto refuse = [&](std::string_view why) {
    fail(ORT_NOT_IMPLEMENTED, "Tenon can't save the optimized model as ", FilePath(target).c_str(), ": ", why);
  };
  const std::string format = options.entry("session.save_model_format");
  if (format.empty() ? target.extension() == ".ort" : format == "ORT") refuse("it doesn't write the ORT format");
  if (replaces_weights(options)) refuse("the session replaces some of its weights");
  std::error_code missing;
  if (const Path* path = std::get_if<Path>(&source); path != nullptr && equivalent(*path, target, missing)) return;
  const Bytes bytes = bytes_of(source);
  try {
    if (!equivalent(data_folder_of(source, options), absolute(target).parent_path(), missing))
      Model::borrow({.bytes = bytes}, config);
  } catch (const Error&) {
    refuse("its external data is in another folder");
  }
  std::ofstream file(target, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush())
    fail(ORT_FAIL, FilePath(target).c_str(), " can't be written");
}

// Nothing for a model that is in another format. As in ONNX Runtime, a file is known by its name or by a config entry.
std::optional<std::string> translated(const ModelSource& source, const OrtSessionOptions& options) {
  const Path* path = std::get_if<Path>(&source);
  if (path != nullptr && path->extension() != ".ort" && options.entry("session.load_model_format") != "ORT") return {};
  const Bytes file = path != nullptr ? bytes_of(source) : Bytes();
  const std::span<const std::byte> bytes = path != nullptr ? file : std::get<std::span<const std::byte>>(source);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return is_ort_format(text) ? std::optional(onnx_from_ort_format(text)) : std::nullopt;
}

}  // namespace

Model load_model(const ModelSource& given, const OrtSessionOptions& options, const Config& config) {
  const std::optional<std::string> onnx = translated(given, options);
  const ModelSource source = onnx ? std::as_bytes(std::span(*onnx)) : given;
  const Model model = read_or_explain(source, options, config);
  if (!options.saved_model.empty()) save(source, options, config);
  return with_sizes(model, options);
}

}  // namespace tenon::ort
