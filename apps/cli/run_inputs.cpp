#include "run_inputs.hpp"

#include <nlohmann/json.hpp>

#include "setup.hpp"

namespace tenon::cli {

using toolkit::concat;
using toolkit::InputOrigin;
using toolkit::joined;

RunInputs::RunInputs(const Arguments& arguments, const Model& model, toolkit::Missing missing)
    : arguments_(arguments), model_(model) {
  toolkit::InputRequest request = arguments.inputs;
  request.missing = missing;
  try {
    prepared_ = toolkit::prepare_inputs(model, request);
  } catch (const toolkit::ShapeUnknown& error) {
    toolkit::refuse(model_name(arguments), ": ", error.what(), "; set one with --shape ", error.input,
                    "=SIZES, or give a .npy file with -i ", error.input, "=FILE");
  }
}

bool RunInputs::has_notes() const {
  return std::ranges::any_of(prepared_.origins, [](const auto& each) { return !each.second.how.empty(); });
}

std::string RunInputs::line_for(const std::string& name) const {
  const InputOrigin& origin = prepared_.origins.at(name);
  const std::string source = origin.is_made_up ? ", made up" : origin.file.empty() ? "" : ", from " + origin.file;
  return concat("Input ", name, ": ", type_text(tensors().at(name)), source, origin.how.empty() ? "" : ": ",
                origin.how);
}

// By --dim where each guessed size has a plain name, and else by --shape.
std::string RunInputs::advice() const {
  std::vector<std::string> options;
  const auto add = [&](const std::string& option) {
    if (std::ranges::count(options, option) == 0) options.push_back(option);
  };
  for (const tenon_port& port : model_.inputs()) {
    const auto origin = prepared_.origins.find(port.name);
    if (origin == prepared_.origins.end()) continue;
    const std::vector<size_t>& axes = origin->second.guessed_axes;
    const auto is_plain = [&](size_t axis) {
      const std::string_view name = port.dim_names[axis];
      return !name.empty() && std::count(port.dim_names, port.dim_names + port.shape.rank, name) == 1 &&
             std::ranges::all_of(name, [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; });
    };
    std::vector<std::string> sizes;
    for (const int64_t size : tensors().at(port.name).dims()) sizes.push_back(concat(size));
    for (const size_t axis : axes) sizes[axis] = "N";
    if (std::ranges::all_of(axes, is_plain)) {
      for (const size_t axis : axes) add(concat("--dim ", port.dim_names[axis], "=N"));
    } else {
      add(concat("--shape ", port.name, '=', joined(sizes, "x")));
    }
  }
  return options.empty() ? "" : "Free sizes were taken as 1. Set each N with: " + joined(options, " ");
}

void RunInputs::print() const {
  for (const tenon_port& port : toolkit::all_inputs(model_)) {
    if (tensors().contains(port.name)) print_line(line_for(port.name));
  }
  if (const std::string text = advice(); !text.empty()) print_line(text);
}

Json RunInputs::json() const {
  Json list = Json::array();
  for (const tenon_port& port : toolkit::all_inputs(model_)) {
    if (!tensors().contains(port.name)) continue;
    const std::span<const int64_t> dims = tensors().at(port.name).dims();
    const InputOrigin& origin = prepared_.origins.at(port.name);
    list.push_back({{"name", port.name},
                    {"dtype", tenon_dtype_name(port.dtype)},
                    {"shape", toolkit::Dims(dims.begin(), dims.end())},
                    {"file", origin.file},
                    {"how", origin.how},
                    {"made_up", origin.is_made_up},
                    {"guessed_axes", origin.guessed_axes}});
  }
  return list;
}

Outputs RunInputs::run(const Session& session, const std::optional<Profile>& profile) const try {
  return session.run(tensors(), {.profile = profile, .outputs = arguments_.only});
} catch (const Error& error) {
  explain(error);
}

void RunInputs::explain(const Error& error) const {
  const std::string_view cause = error.what();
  std::vector<std::string> files;
  std::vector<std::string> lines;
  for (const auto& [name, origin] : prepared_.origins) {
    if (!origin.file.empty() && cause.find("input \"" + name + '"') != std::string_view::npos)
      files.push_back(origin.file);
    if (!origin.how.empty()) lines.push_back(line_for(name));
  }
  if (const std::string text = advice(); !text.empty()) {
    lines.push_back(text);
  } else if (!lines.empty() && error.status() == TENON_INVALID) {
    lines.emplace_back("If the model needs other sizes, set them with --shape or --dim.");
  }
  const std::string model = model_name(arguments_) + ": ";
  lines.insert(lines.begin(), concat(cause.starts_with(model) ? "" : model, cause,
                                     files.empty() ? "" : " (from " + joined(files, " and ") + ')'));
  throw Error(error.status(), joined(lines, "\n"));
}

}  // namespace tenon::cli
