#include "arguments.hpp"

#include <boost/program_options.hpp>
#include <sstream>

namespace tenon::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;

template <class T>
auto* maybe(std::optional<T>& target, const char* value_name) {
  return po::value<T>()->value_name(value_name)->notifier([&target](const T& value) { target = value; });
}

po::options_description describe(const Command& command, Arguments& into) {
  po::options_description options("Options", kHelpWidth);
  auto add = options.add_options();
  if ((command.takes & kInputs) != 0) {
    add("input,i", po::value(&into.inputs)->value_name("NAME=FILE"),
        "an input, as a .npy or ONNX .pb file; repeat for each. A model with one input needs no NAME.");
    add("only", po::value(&into.only)->value_name("NAME"), "compute only this output; may be repeated");
  }
  if ((command.takes & kOutputs) != 0) {
    add("output,o", po::value(&into.output_dir)->value_name("DIR")->required(), "the folder for the outputs");
    add("format", po::value(&into.format)->value_name("npy|pb"), "the outputs' format (default: npy)");
  }
  if ((command.takes & kRuns) != 0) {
    add("runs", maybe(into.runs, "N"), "how many runs to time (default: about 2 seconds' worth)");
    add("profile", maybe(into.profile, "FILE"), "also write a trace that Perfetto opens, and list the slowest ops");
  }
  if ((command.takes & kRetest) != 0)
    add("retest", po::bool_switch(&into.retest), "forget every verdict and quarantine first");
  if ((command.takes & kDot) != 0) add("dot", po::bool_switch(&into.dot), "print the routed graph, for Graphviz");
  if ((command.takes & kDeviceInfo) != 0) {
    add("device-info", maybe(into.device_info, "FILE"),
        "rank the devices of a saved --json report, and load no plugin");
  }
  if ((command.takes & kModel) != 0) {
    add("sha256", po::value(&into.sha256)->value_name("HEX[+HEX]"),
        "refuse a model, from a URL or a file, unless it and its external data have these checksums");
    add("backend", po::value(&into.backend)->value_name("NAME[:ID]"), "put this backend or device first");
    add("strict", po::bool_switch(&into.strict), "fail rather than compute any node on another backend");
  }
  add("config", maybe(into.config, "FILE"), "use this config in place of TENON_CONFIG or your own tenon.yaml");
  add("set", po::value(&into.settings)->value_name("KEY=VALUE"), "change one config key; may be repeated");
  add("plugin-dir", po::value(&into.plugin_dirs)->value_name("DIR"), "search here for plugins first; may be repeated");
  add("cache-dir", maybe(into.cache_dir, "DIR"), "where downloads, compiled kernels and devices' health are kept");
  add("threads", maybe(into.threads, "N"), "how many threads compute (default: one for each core)");
  add("json", po::bool_switch(&into.json), "print JSON in place of tables");
  add("help,h", "show this help");
  return options;
}

void check(const Command& command, const Arguments& arguments) {
  const auto require = [](bool condition, const std::string& message) {
    if (!condition) throw UsageError(message);
  };
  require((command.takes & (kModel | kOptionalFile)) != kModel || !arguments.model.empty(),
          "the model's file is missing");
  require((command.takes & kOutputs) == 0 || !arguments.output_dir.empty(), "--output is empty");
  require(arguments.format == "npy" || arguments.format == "pb", "--format is npy or pb, not " + arguments.format);
  require(arguments.runs.value_or(1) >= 1, "--runs must be at least 1");
  require(arguments.threads.value_or(0) >= 0 && arguments.threads.value_or(0) <= 1024,
          "--threads must be from 0 to 1024");
  for (const std::string& setting : arguments.settings) {
    require(setting.find('=') != std::string::npos, "--set takes KEY=VALUE, not \"" + setting + "\"");
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  try {
    // An abbreviation that works today could become ambiguous when an option is added.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::options_description options = describe(command, arguments);
    const po::parsed_options parsed = po::command_line_parser(words).options(options).style(style).run();
    po::variables_map given;
    po::store(parsed, given);
    if (given.count("help") != 0) return std::nullopt;
    po::notify(given);
    for (const std::string& word : po::collect_unrecognized(parsed.options, po::include_positional)) {
      if ((command.takes & (kModel | kOptionalFile)) == 0 || !arguments.model.empty())
        throw UsageError("unexpected argument \"" + word + "\"");
      arguments.model = word;
    }
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  check(command, arguments);
  return arguments;
}

std::string help_text(const Command& command) {
  Arguments unused;
  std::ostringstream text;
  text << "Usage: tenon " << command.name << command.usage << " [OPTION]...\n\n"
       << command.summary << "\n\n"
       << describe(command, unused) << "\nExample:\n  " << command.example << '\n';
  return text.str();
}

}  // namespace tenon::cli
