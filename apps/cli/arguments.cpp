#include "arguments.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/program_options.hpp>
#include <cmath>
#include <sstream>

#include "toolkit/formats/wav.hpp"

namespace tenon::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;
constexpr unsigned kDescriptionColumn = 32;

template <class T>
auto* maybe(std::optional<T>& target, const char* value_name) {
  return po::value<T>()->value_name(value_name)->notifier([&target](const T& value) { target = value; });
}

// Hands the option's text to `take`.
template <class Take>
auto* text_for(const char* value_name, Take take) {
  return po::value<std::string>()->value_name(value_name)->notifier(std::move(take));
}

std::vector<double> numbers_in(const std::string& text, const std::string& option) {
  std::vector<double> numbers;
  for (const std::string& word : toolkit::words_of(text, ",[]()"))
    numbers.push_back(toolkit::real_of(word).value_or(NAN));
  if (numbers.empty() || !std::ranges::all_of(numbers, [](double each) { return std::isfinite(each); }))
    throw UsageError(option + " takes numbers such as 0.5 or 0.485,0.456,0.406, not " + toolkit::quote(text));
  if (numbers.size() == 2 || numbers.size() > 4)
    throw UsageError(option + " takes one number, or one for each channel; a decimal has a point");
  return numbers;
}

// Its place among `choices`, which are such as "rgb|bgr".
size_t choice_in(const std::string& text, const std::string& option, const char* choices) {
  const std::vector<std::string> all = toolkit::words_of(choices, "|");
  const auto found = std::ranges::find(all, boost::to_lower_copy(text));
  if (found == all.end()) throw UsageError(option + " is " + toolkit::joined(all, " or ") + ", not " + text);
  return static_cast<size_t>(found - all.begin());
}

int64_t rate_in(const std::string& text) {
  const int64_t rate = toolkit::whole_of(text).value_or(0);
  if (rate < toolkit::kLeastRate || rate > toolkit::kMostRate)
    throw UsageError(
        toolkit::concat("--rate is in Hz, from ", toolkit::kLeastRate, " to ", toolkit::kMostRate, ", not ", text));
  return rate;
}

std::vector<int64_t> tokens_in(const std::string& text) {
  std::vector<int64_t> tokens;
  for (const std::string& word : toolkit::words_of(text, ",[]()")) {
    tokens.push_back(toolkit::whole_of(word).value_or(-1));
    if (tokens.back() < 0 || tokens.back() > INT32_MAX)
      throw UsageError("--tokens takes the tokens' numbers, such as 1,2,3, and " + toolkit::quote(word) +
                       " is not one");
  }
  if (tokens.empty()) throw UsageError("--tokens needs at least one token");
  return tokens;
}

void describe_inputs(po::options_description_easy_init add, Arguments& into) {
  constexpr const char* kFits = "stretch|crop|pad";
  constexpr const char* kOrders = "rgb|bgr";
  toolkit::PixelOptions& pixels = into.inputs.pixels;
  add("input,i", po::value(&into.inputs.given)->value_name("NAME=FILE"),
      "an input: a JPEG, PNG, WAV, .npy, .npz or .pb file, or values such as 0.667,1,0.8. Repeat it for each. An .npz "
      "file, or a model's only input, needs no NAME.");
  const auto set_range = [&pixels](const std::string& text) {
    const toolkit::PixelOptions named = toolkit::PixelOptions::named(boost::to_lower_copy(text));
    std::tie(pixels.least, pixels.most) = std::pair(named.least, named.most);
    if (pixels.mean.empty()) pixels.mean = named.mean;
    if (pixels.deviation.empty()) pixels.deviation = named.deviation;
  };
  add("pixels", text_for("0..1|imagenet|-1..1|0..255", set_range),
      "the range of a photo's values (default: 0..1); imagenet is 0..1 with ImageNet's mean and deviation");
  add("mean", text_for("R,G,B", [&pixels](const std::string& text) { pixels.mean = numbers_in(text, "--mean"); }),
      "subtract this from a photo's values: one number, or one for each of the model's channels");
  add("std", text_for("R,G,B", [&pixels](const std::string& text) { pixels.deviation = numbers_in(text, "--std"); }),
      "then divide them by this deviation");
  add("channels",
      text_for(kOrders,
               [&pixels](const std::string& text) { pixels.is_bgr = choice_in(text, "--channels", kOrders) == 1; }),
      "the order of the model's colours (default: rgb)");
  add("fit",
      text_for(kFits,
               [&pixels](const std::string& text) {
                 pixels.fit = static_cast<toolkit::Fit>(choice_in(text, "--fit", kFits));
               }),
      "how a photo takes the input's proportions (default: stretch)");
  add("rate", text_for("HZ", [&into](const std::string& text) { into.inputs.rate = rate_in(text); }),
      "the model's sample rate; a recording is resampled to it");
}

void describe_results(po::options_description_easy_init add, unsigned takes, Arguments& into) {
  constexpr const char* kFormats = "npy|pb|png|wav";
  if ((takes & kOutputs) != 0) {
    const auto set_format = [&into](const std::string& text) {
      into.format = toolkit::words_of(kFormats, "|")[choice_in(text, "--format", kFormats)];
    };
    add("output,o", po::value(&into.output_dir)->value_name("DIR")->required(), "the folder for the outputs");
    add("format", text_for(kFormats, set_format), "the outputs' format (default: npy)");
    add("labels", maybe(into.labels, "FILE"),
        "the classes' names, one to a line (default: labels.txt beside the model)");
  }
  if ((takes & kRuns) != 0) {
    add("runs", maybe(into.runs, "N"), "how many runs to time (default: about 2 seconds' worth)");
    add("profile", maybe(into.profile, "FILE"),
        "also write a trace that Perfetto opens, and list the time of each op and the slowest nodes");
  }
  if ((takes & kReportFile) != 0) {
    add("output,o", po::value(&into.report_file)->value_name("FILE"), "the file to write (default: tenon-report.json)");
  }
  if ((takes & kComparison) != 0) {
    add("expect", po::value(&into.expected)->value_name("NAME=FILE"),
        "compare with this output in place of the reference's: a .npy, .npz or .pb file; may be repeated");
    add("tolerance", po::value(&into.tolerance)->value_name("SHARE"),
        "the error that is allowed, as a share of an output's largest value (default: 0.01)");
    add("runs", maybe(into.runs, "N"), "how many runs to time on each device (default: 15, or a second's worth)");
    add("backend", po::value(&into.backend)->value_name("NAME[:ID]"),
        "run only the reference and this backend or device");
  }
}

void describe_host(po::options_description_easy_init add, Arguments& into) {
  add("config", maybe(into.config, "FILE"), "use this config in place of TENON_CONFIG or your own tenon.yaml");
  add("set", po::value(&into.settings)->value_name("KEY=VALUE"), "change one config key; may be repeated");
  add("plugin-dir", po::value(&into.plugin_dirs)->value_name("DIR"), "search here for plugins first; may be repeated");
  add("cache-dir", maybe(into.cache_dir, "DIR"), "where downloads, compiled kernels and devices' health are kept");
  add("threads", maybe(into.threads, "N"), "how many threads compute (default: one for each core)");
  add("json", po::bool_switch(&into.json), "print JSON in place of tables");
}

po::options_description describe(const Command& command, Arguments& into) {
  po::options_description options("Options", kHelpWidth, kHelpWidth - kDescriptionColumn);
  auto add = options.add_options();
  if ((command.takes & kTokens) != 0) {
    add("tokens", text_for("1,2,3", [&into](const std::string& text) { into.tokens = tokens_in(text); })->required(),
        "the prompt, as the numbers that the model's tokenizer gives");
    add("count", po::value(&into.count)->value_name("N"), "how many tokens to add (default: 16)");
  }
  if ((command.takes & kInputs) != 0) describe_inputs(add, into);
  if ((command.takes & (kInputs | kTokens)) == kInputs)
    add("only", po::value(&into.only)->value_name("NAME"), "compute only this output; may be repeated");
  if ((command.takes & kModel) != 0) {
    add("shape", po::value(&into.inputs.shapes)->value_name("NAME=SIZES"),
        "an input's sizes, where the model leaves them free, as in x=1x3x416x640; may be repeated");
    add("dim", po::value(&into.inputs.dims)->value_name("NAME=SIZE"),
        "a free size by its name, as in batch=4; may be repeated");
  }
  describe_results(add, command.takes, into);
  if ((command.takes & kRetest) != 0)
    add("retest", po::bool_switch(&into.retest), "forget every verdict and quarantine first");
  if ((command.takes & kDot) != 0) add("dot", po::bool_switch(&into.dot), "print the routed graph, for Graphviz");
  if ((command.takes & kDeviceInfo) != 0)
    add("device-info", maybe(into.device_info, "FILE"), "rank the devices of a saved report, and load no plugin");
  if ((command.takes & kModel) != 0) {
    add("sha256", po::value(&into.sha256)->value_name("HEX[+HEX]"),
        "refuse a model, from a URL or a file, unless it and its external data have these checksums");
  }
  if ((command.takes & kRouting) != 0) {
    add("backend", po::value(&into.backend)->value_name("NAME[:ID]"), "put this backend or device first");
    add("strict", po::bool_switch(&into.strict), "fail rather than compute any node on another backend");
  }
  if ((command.takes & kHost) != 0) describe_host(add, into);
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
  const toolkit::PixelOptions& pixels = arguments.inputs.pixels;
  require(std::ranges::count(pixels.deviation, 0) == 0, "--std can't be 0");
  require(std::ranges::none_of(pixels.mean, [&](double mean) { return mean > pixels.most; }),
          "--mean is beyond a photo's values; if it counts up to 255, add --pixels 0..255");
  require(arguments.tolerance >= 0 && std::isfinite(arguments.tolerance), "--tolerance must be 0 or more");
  require(!arguments.report_file.empty(), "--output is empty");
  const toolkit::InputRequest& inputs = arguments.inputs;
  require(!arguments.model.empty() ||
              (inputs.given.empty() && inputs.shapes.empty() && inputs.dims.empty() && arguments.expected.empty()),
          "inputs, sizes and expected outputs need a model");
  require(arguments.runs.value_or(1) >= 1, "--runs must be at least 1");
  require(arguments.count >= 1, "--count must be at least 1");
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

std::vector<Option> options_of(const Command& command) {
  Arguments unused;
  const po::options_description options = describe(command, unused);
  std::vector<Option> all;
  for (const auto& each : options.options()) {
    const std::string shortest = each->canonical_display_name(po::command_line_style::allow_dash_for_short);
    all.push_back({"--" + each->long_name(), shortest.starts_with('-') ? shortest : "", each->format_parameter(),
                   each->description()});
  }
  return all;
}

}  // namespace tenon::cli
