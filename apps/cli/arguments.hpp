// The command line, parsed.
#pragma once

#include "toolkit/differences.hpp"
#include "toolkit/inputs.hpp"

namespace tenon::cli {

// Exit status 2. Any other exception gives 1.
using toolkit::UsageError;

struct Arguments {
  std::optional<std::string> config;
  std::vector<std::string> settings;
  std::vector<std::string> plugin_dirs;
  std::optional<std::string> cache_dir;
  std::optional<int> threads;
  bool json = false;

  std::string model;  // or the word that another command takes
  std::string sha256;
  std::string backend;
  bool strict = false;

  toolkit::InputRequest inputs;
  std::vector<std::string> only;  // the outputs to compute; empty for all
  std::string output_dir;
  std::string format = "npy";
  std::optional<std::string> labels;
  std::vector<std::string> expected;
  double tolerance = toolkit::kUsualTolerance;
  std::string report_file = "tenon-report.json";
  std::optional<int> runs;
  std::vector<int64_t> tokens;
  int count = 16;  // of new tokens
  std::optional<std::string> device_info;
  std::optional<std::string> profile;
  bool retest = false;
  bool dot = false;
};

// The groups of options that a command takes.
enum Takes : unsigned {
  kHost = 1U << 0,
  kModel = 1U << 1,
  kOptionalFile = 1U << 2,
  kRouting = 1U << 3,
  kInputs = 1U << 4,
  kOutputs = 1U << 5,
  kRuns = 1U << 6,
  kComparison = 1U << 7,
  kReportFile = 1U << 8,
  kDeviceInfo = 1U << 9,
  kRetest = 1U << 10,
  kDot = 1U << 11,
  kTokens = 1U << 12,
};

struct Command {
  const char* name;
  const char* usage;
  const char* summary;
  const char* example;
  unsigned takes;
  void (*run)(const Arguments& arguments);
};

// `words` follow the command's name. Nothing is returned if they ask for help.
std::optional<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words);

std::string help_text(const Command& command);

// As the parser defines it.
struct Option {
  std::string name;    // "--input"
  std::string letter;  // "-i", or empty
  std::string value;   // "NAME=FILE", or choices as "npy|pb"; empty for a switch
  std::string description;

  bool operator==(const Option&) const = default;
};

std::vector<Option> options_of(const Command& command);

}  // namespace tenon::cli
