#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "output_folder.hpp"
#include "run_inputs.hpp"
#include "setup.hpp"
#include "terminal.hpp"
#include "toolkit/results.hpp"
#include "toolkit/sounds.hpp"

namespace tenon::cli {
namespace {

using toolkit::concat;
using toolkit::number_text;

constexpr size_t kMostValues = 16;

// Each of these gives what it did, or nothing if the output isn't of its kind.
std::string make_png(OutputFile& file, const Arguments& arguments) {
  const std::optional<toolkit::Drawing> drawing =
      toolkit::draw(file.tensor, {.is_bgr = arguments.inputs.pixels.is_bgr, .takes_maps = true});
  if (!drawing) return "";
  file.bytes = toolkit::encode_png(drawing->picture);
  return drawing->how;
}

std::string make_wav(OutputFile& file, std::optional<int64_t> rate) {
  std::optional<toolkit::Sound> sound = toolkit::sound_of(file.tensor);
  if (!sound) return "";
  if (!rate) throw UsageError("the model doesn't say its sample rate; give it as in --rate 22050");
  sound->rate = *rate;
  float peak = 1;
  for (const float sample : sound->samples) {
    if (!std::isfinite(sample))
      toolkit::refuse("output ", toolkit::quote(file.name), " has ", sample, ", which is no sound");
    peak = std::max(peak, std::abs(sample));
  }
  for (float& sample : sound->samples) sample /= peak;
  file.bytes = toolkit::encode_wav(*sound);
  return concat(number_text(static_cast<double>(sound->frames()) / static_cast<double>(*rate), 4), " s at ", *rate,
                " Hz", sound->channels == 2 ? ", in stereo" : "",
                peak > 1 ? ", divided by " + number_text(peak, 4) + " to fit" : "");
}

// Gives a note for each. An output that is no picture, or no sound, stays a .npy file.
std::vector<std::string> encode(std::vector<OutputFile>& files, const Arguments& arguments,
                                std::optional<int64_t> rate) {
  if (arguments.format != "png" && arguments.format != "wav") return std::vector<std::string>(files.size());
  std::vector<std::string> notes;
  std::vector<std::string> others;
  for (OutputFile& file : files) {
    notes.push_back(arguments.format == "png" ? make_png(file, arguments) : make_wav(file, rate));
    if (!notes.back().empty()) continue;
    file.extension = "npy";
    others.push_back(concat(toolkit::quote(file.name), " is ", type_text(file.tensor)));
  }
  if (others.size() == files.size())
    toolkit::refuse("no output is ", arguments.format == "png" ? "a picture" : "sound", ": ", toolkit::joined(others));
  return notes;
}

// Five scores or fewer are read at a glance, unless they have names.
std::vector<toolkit::Class> best_of(const OutputFile& file, const std::vector<std::string>& labels) {
  const size_t count = toolkit::element_count(file.tensor);
  if (!file.bytes.empty() || (count <= 5 && labels.size() != count)) return {};
  return toolkit::top_classes(file.tensor, 0, count, labels);
}

void print_result(const OutputFile& file, const std::vector<toolkit::Class>& best) {
  const size_t count = toolkit::element_count(file.tensor);
  if (const std::vector<std::string> values = toolkit::values_text(file.tensor, 0, count <= kMostValues ? count : 0);
      !values.empty())
    print_line(concat('\n', file.name, " = ", toolkit::joined(values)));
  if (best.empty()) return;
  const bool are_chances =
      std::ranges::all_of(best, [](const toolkit::Class& each) { return each.chance == each.score; });
  std::vector<Row> table{{"INDEX", "LABEL", "SCORE", "SOFTMAX"}};
  for (const toolkit::Class& each : best) {
    table.push_back({concat(each.index), each.label, number_text(each.score, 4),
                     are_chances ? "" : fmt::format("{:.1f}%", 100 * each.chance)});
  }
  print_line(concat("\nThe top ", best.size(), " of ", file.name, ':'));
  print_table(table);
}

Json output_json(const OutputFile& output, const std::string& file, const std::string& note,
                 const std::vector<toolkit::Class>& best) {
  const std::span<const int64_t> dims = output.tensor.dims();
  Json json{{"name", output.name},
            {"dtype", tenon_dtype_name(output.tensor.dtype())},
            {"shape", toolkit::Dims(dims.begin(), dims.end())},
            {"file", file}};
  if (!note.empty()) json["how"] = note;
  for (const toolkit::Class& each : best)
    json["top"].push_back({{"index", each.index}, {"label", each.label}, {"score", each.score}});
  return json;
}

std::vector<std::string> labels_for(const Arguments& arguments, const Outputs& outputs) {
  if (!arguments.labels) return toolkit::labels_beside(arguments.model);
  std::vector<std::string> labels = toolkit::read_labels(*arguments.labels);
  if (std::ranges::none_of(outputs,
                           [&](const Tensor& each) { return each && toolkit::element_count(each) == labels.size(); }))
    print_notice(
        concat("warning: ", *arguments.labels, " has ", labels.size(), " labels, and no output has as many scores"));
  return labels;
}

}  // namespace

void run(const Arguments& arguments) {
  const Host host = make_host(arguments);
  const Model model = load_model(host, arguments);
  std::optional<Progress> progress("Preparing the model");
  const Session session = make_session(host, model, arguments);
  progress->set("Reading the inputs");
  const RunInputs inputs(arguments, model, toolkit::Missing::kNothing);
  progress->set("Running");
  const Outputs all = inputs.run(session);
  const BackendCounts counts = nodes_by_backend(session.nodes());
  progress->set("Timing the devices");
  session.settle();
  progress.reset();

  const std::vector<std::string> labels = labels_for(arguments, all);
  std::vector<OutputFile> outputs;
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i]) outputs.push_back({tenon_model_output(model.get(), i)->name, arguments.format, all[i]});
  }
  const std::vector<std::string> notes = encode(outputs, arguments, inputs.rate());
  const std::vector<std::string> files = write_outputs(arguments.output_dir, outputs);
  if (arguments.json) {
    Json report{{"outputs", Json::array()}, {"nodes_by_backend", counts}};
    for (size_t i = 0; i < outputs.size(); ++i)
      report["outputs"].push_back(output_json(outputs[i], files[i], notes[i], best_of(outputs[i], labels)));
    if (inputs.has_notes()) report["inputs"] = inputs.json();
    return print_json(report);
  }
  if (inputs.has_notes()) {
    inputs.print();
    print_line("");
  }
  std::vector<Row> table{{"OUTPUT", "TYPE", "FILE", "HOLDS"}};
  for (size_t i = 0; i < outputs.size(); ++i) {
    table.push_back(
        {outputs[i].name, type_text(outputs[i].tensor), text_of(path_of(arguments.output_dir) / files[i]), notes[i]});
  }
  print_table(table);
  for (const OutputFile& output : outputs) print_result(output, best_of(output, labels));
  print_line("\nNodes: " + counts_text(counts));
}

}  // namespace tenon::cli
