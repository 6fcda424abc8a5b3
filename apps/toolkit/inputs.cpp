#include "toolkit/inputs.hpp"

#include <random>
#include <set>

#include "tenon/sdk/dtype.hpp"
#include "toolkit/formats/file_kinds.hpp"
#include "toolkit/formats/npz.hpp"
#include "toolkit/sounds.hpp"
#include "toolkit/typed_values.hpp"

namespace tenon::toolkit {
namespace {

constexpr int64_t kUsualRate = 16000;

// In the order of reading: each kind may take sizes from those before it, and a recording the rate.
enum class Kind { kTensor, kArchive, kList, kRate, kPicture, kSound, kSingleValue };

struct Source {
  std::optional<std::string> name;  // only an archive may have none
  std::string text;
  Kind kind = Kind::kTensor;
  FileType type{};
};

bool names_a_rate(std::string_view name) { return name == "sr" || name == "sample_rate" || name == "sampling_rate"; }
bool takes_a_rate(const tenon_port& port) {
  return names_a_rate(port.name) && sdk::is_scalar(port.dtype) &&
         (port.shape.rank == 0 || (port.shape.rank == 1 && port.shape.dims[0] == 1));
}

bool exists(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::exists(path_of(file), ignored);
}

class Preparation {
 public:
  Preparation(const Model& model, const InputRequest& request)
      : model_(model), request_(request), ports_(all_inputs(model)), sizes_(model, request.shapes, request.dims) {}

  PreparedInputs finish() {
    for (const std::string& text : request_.given) sources_.push_back(classify(text));
    std::ranges::stable_sort(sources_, {}, &Source::kind);
    for (const Source& source : sources_) {
      if (source.name && !named_.insert(*source.name).second)
        throw UsageError("input " + quote(*source.name) + " is given twice");
    }
    result_.rate = request_.rate;
    for (const Source& source : sources_) read(source);
    settle_rate();
    for (const tenon_port& port : model_.inputs()) {
      if (!result_.tensors.contains(port.name)) supply(port);
    }
    return std::move(result_);
  }

 private:
  const tenon_port* find(const std::string& name) const {
    const auto found = std::ranges::find(ports_, name, &tenon_port::name);
    return found != ports_.end() ? &*found : nullptr;
  }

  Source classify(const std::string& whole) const {
    Source source{{}, whole};
    source.name = take_name(source.text, ports_);
    if (source.name && find(*source.name) == nullptr && exists(whole)) source = {{}, whole};
    if (source.text.empty()) throw UsageError(quote(whole) + " names no file");
    source.type = file_type(source.text);
    if (source.type.kind == FileKind::kZip) return {source.name, source.text, Kind::kArchive};
    if (!source.name && model_.inputs().size() == 1) source.name = ports_[0].name;
    if (!source.name && !source.text.ends_with(".npz"))
      throw UsageError("an input is given as NAME=FILE or NAME=VALUES, not " + quote(whole));
    const tenon_port* port = source.name ? find(*source.name) : nullptr;
    if (source.type.kind == FileKind::kWav) {
      source.kind = Kind::kSound;
    } else if (source.type.kind != FileKind::kOther || source.type.problem != nullptr) {
      source.kind = Kind::kPicture;
    } else if (!exists(source.text) && looks_like_values(source.text, port != nullptr ? *port : tenon_port{})) {
      const bool is_single = port != nullptr && is_single_value(source.text, *port);
      source.kind = !is_single ? Kind::kList : takes_a_rate(*port) ? Kind::kRate : Kind::kSingleValue;
    }
    return source;
  }

  const tenon_port& port_of(const std::string& name) const {
    if (const tenon_port* port = find(name)) return *port;
    std::vector<std::string> names;
    for (const tenon_port& port : model_.inputs()) names.emplace_back(port.name);
    refuse("the model has no input ", quote(name), "; it has ", joined(names));
  }

  Dims dims_of(const tenon_port& port) const {
    const std::optional<Dims> dims = sizes_.of(port);
    if (!dims) throw ShapeUnknown(port.name);
    return *dims;
  }

  void add(const std::string& name, const Tensor& tensor, InputOrigin origin) {
    if (const tenon_port* port = find(name)) sizes_.learn(*port, tensor);
    result_.tensors[name] = tensor;
    result_.origins[name] = std::move(origin);
  }

  void read(const Source& source) {
    // The library's own errors name the file.
    const Tensor loaded = source.kind == Kind::kTensor ? Tensor::load(source.text) : Tensor();
    try {
      if (source.kind == Kind::kArchive) return read_archive(source);
      if (!source.name) refuse("this is no .npz file, so it needs an input's name in front");
      if (loaded) return add(*source.name, loaded, {source.text});
      const tenon_port& port = port_of(*source.name);
      if (source.kind != Kind::kPicture && source.kind != Kind::kSound) return read_typed(source, port);
      const Fitted fitted = source.kind == Kind::kSound
                                ? read_sound(source, port)
                                : fit_picture(read_picture(source), port, dims_of(port), request_.pixels);
      add(port.name, fitted.tensor,
          {.file = source.text, .how = fitted.how, .is_recording = source.kind == Kind::kSound});
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.status(), source.text + ": " + error.what());
    }
  }

  void read_typed(const Source& source, const tenon_port& port) {
    const std::optional<Dims> dims = sizes_.of(port);
    const Tensor tensor = read_values(source.text, port, dims);
    const bool fills = source.kind == Kind::kSingleValue && element_count(tensor) > 1;
    add(port.name, tensor, {"", fills ? "filled with " + source.text : ""});
  }

  // An array goes to the input of its name, unless the user has named another source for that.
  void read_archive(const Source& source) {
    const NpzFile archive(source.text);
    const std::vector<std::string>& names = archive.names();
    if (source.name || (names.size() == 1 && model_.inputs().size() == 1 && named_.empty())) {
      const std::string name = source.name.value_or(ports_.empty() ? "" : ports_[0].name);
      return add(name, archive.read(names.size() == 1 ? names[0] : name), {source.text});
    }
    if (std::ranges::none_of(names, [&](const std::string& name) { return find(name) != nullptr; }))
      refuse("none of its arrays (", joined(names), ") is named for an input of the model");
    for (const std::string& name : names) {
      if (find(name) == nullptr || named_.contains(name)) continue;
      if (result_.tensors.contains(name)) throw UsageError("input " + quote(name) + " is given twice");
      add(name, archive.read(name), {source.text});
    }
  }

  Picture read_picture(const Source& source) const {
    if (source.type.kind == FileKind::kJpeg) return decode_jpeg(read_media(source.text));
    if (source.type.kind == FileKind::kPng) return decode_png(read_media(source.text));
    std::optional<Picture> other =
        request_.read_other_picture ? request_.read_other_picture(source.text) : std::nullopt;
    if (!other) refuse(source.type.problem);
    return std::move(*other);
  }

  Fitted read_sound(const Source& source, const tenon_port& port) {
    const Sound sound = decode_wav(read_media(source.text));
    settle_rate();
    if (!result_.rate) result_.rate = sound.rate;
    return fit_sound(sound, port, dims_of(port), *result_.rate);
  }

  void settle_rate() {
    const auto take = [&](int64_t rate) {
      if (!result_.rate && rate >= kLeastRate && rate <= kMostRate) result_.rate = rate;
    };
    for (const auto& [name, tensor] : result_.tensors) {
      if (names_a_rate(name) && sdk::is_scalar(tensor.dtype()) && element_count(tensor) == 1)
        take(sdk::load_as<int64_t>(tensor.dtype(), tensor.bytes().data(), 0));
    }
    for (const auto& [key, value] : model_.metadata()) {
      if (names_a_rate(key)) take(whole_of(value).value_or(0));
    }
  }

  void supply(const tenon_port& port) {
    if (takes_a_rate(port) && (result_.rate || request_.missing != Missing::kNothing)) {
      const std::string rate = concat(result_.rate.value_or(kUsualRate));
      return add(port.name, read_values(rate, port, sizes_.of(port)), {"", "the rate, " + rate, !result_.rate});
    }
    if (request_.missing == Missing::kNothing) return;
    const bool is_zeros = request_.missing == Missing::kZeros || !sdk::is_scalar(port.dtype);
    InputOrigin origin{"", is_zeros ? "zeros" : sdk::is_float(port.dtype) ? "random, from 0 to 1" : "ones", true};
    Dims dims = dims_of(port);
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] == TENON_UNKNOWN) origin.guessed_axes.push_back(axis);
    }
    std::ranges::replace(dims, TENON_UNKNOWN, 1);
    const Tensor tensor(port.dtype, dims);
    std::minstd_rand random;  // NOLINT(cert-*): the same inputs every time
    std::uniform_real_distribution<double> reals;
    void* const data = tensor.bytes().data();
    for (size_t i = 0, count = is_zeros ? 0 : element_count(tensor); i < count; ++i)
      sdk::store_as(port.dtype, data, i, sdk::is_float(port.dtype) ? reals(random) : 1);
    result_.tensors[port.name] = tensor;
    result_.origins[port.name] = origin;
  }

  const Model& model_;
  const InputRequest& request_;
  std::vector<tenon_port> ports_;
  Sizes sizes_;
  std::vector<Source> sources_;
  std::set<std::string> named_;
  PreparedInputs result_;
};

}  // namespace

PreparedInputs prepare_inputs(const Model& model, const InputRequest& request) {
  return Preparation(model, request).finish();
}

}  // namespace tenon::toolkit
