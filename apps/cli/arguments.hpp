// The command line, parsed.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tenon::cli {

// Exit status 2. Any other exception gives 1.
class UsageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

struct Arguments {
  std::optional<std::string> config;
  std::vector<std::string> settings;
  std::vector<std::string> plugin_dirs;
  std::optional<std::string> cache_dir;
  std::optional<int> threads;
  bool json = false;

  std::string model;  // or the file that another command takes
  std::string sha256;
  std::string backend;
  bool strict = false;

  std::vector<std::string> inputs;
  std::vector<std::string> only;  // the outputs to compute; empty for all
  std::string output_dir;
  std::string format = "npy";
  std::optional<int> runs;
  std::optional<std::string> device_info;
  std::optional<std::string> profile;
  bool retest = false;
  bool dot = false;
};

// The groups of options that a command takes, beside those that all do.
enum Takes : unsigned {
  kModel = 1,
  kInputs = 2,
  kOutputs = 4,
  kRuns = 8,
  kDeviceInfo = 16,
  kRetest = 32,
  kDot = 64,
  kOptionalFile = 128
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

}  // namespace tenon::cli
