// The `tenon` command. It uses nothing but the public API.
#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>

#include "commands/commands.hpp"
#include "tenon/tenon.h"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

constexpr std::array<Command, 9> kCommands{{
    {"devices", "", "Rank this machine's devices, the winner first.", "tenon devices --set backends.cpu.priority=50",
     kDeviceInfo | kRetest, devices},
    {"run", " MODEL -i NAME=FILE... -o DIR", "Run an ONNX model, and write its outputs to files.",
     "tenon run resnet18.onnx -i image=photo.npy -o results", kModel | kInputs | kOutputs, run},
    {"bench", " MODEL [-i NAME=FILE]...", "Time a model, from inputs to outputs in host memory.",
     "tenon bench resnet18.onnx --threads 2 --runs 100", kModel | kInputs | kRuns, bench},
    {"inspect", " MODEL", "List a model's inputs, outputs and ops, with every op that is unsupported.",
     "tenon inspect resnet18.onnx", kModel, inspect},
    {"ops", "", "List every op, and which backends run it.", "tenon ops", 0, ops},
    {"explain", " [MODEL]", "Say why each device ranks where it does, and where each node of a model runs.",
     "tenon explain resnet18.onnx", kModel | kOptionalFile | kDeviceInfo | kDot, explain},
    {"flags", "", "List every setting, with its value and the layer that set it.", "tenon flags --config my.yaml", 0,
     flags},
    {"check-config", " [FILE]", "Look for mistakes in a config or rule file.", "tenon check-config my.yaml",
     kOptionalFile, check_config},
    {"check-plugin", " FILE", "Run the conformance kit on a plugin, and say what to mend.",
     "tenon check-plugin libtenon_example.so", kOptionalFile, check_plugin},
}};

void print_overview(std::ostream& out) {
  out << "Usage: tenon COMMAND [OPTION]...\n\nTenon runs ONNX models on the best device that this machine "
         "has.\n\nCommands:\n";
  for (const Command& command : kCommands)
    out << "  " << std::left << std::setw(14) << command.name << command.summary << '\n';
  out << "\nExamples:\n";
  for (const Command& command : kCommands) out << "  " << command.example << '\n';
  out << "\n`tenon COMMAND --help` lists a command's options, and `tenon --version` prints the version.\n";
}

const Command& find_command(const std::string& name) {
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  if (found != kCommands.end()) return *found;
  std::string names;
  for (const Command& command : kCommands) names += std::string(names.empty() ? "" : ", ") + command.name;
  throw UsageError("expected a command (" + names + "), got \"" + name + "\"");
}

int dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    print_overview(std::cerr);
    return 2;
  }
  if (words[0] == "help")
    words = words.size() > 1 ? std::vector<std::string>{words[1], "--help"} : std::vector<std::string>{"--help"};
  std::string help = "tenon --help";
  try {
    if (words[0] == "--help" || words[0] == "-h") {
      print_overview(std::cout);
    } else if (words[0] == "--version") {
      std::cout << "tenon " << tenon_version() << '\n';
    } else {
      const Command& command = find_command(words[0]);
      help = "tenon " + words[0] + " --help";
      if (const std::optional<Arguments> arguments = parse_arguments(command, {words.begin() + 1, words.end()})) {
        command.run(*arguments);
      } else {
        std::cout << help_text(command);
      }
    }
  } catch (const UsageError& error) {
    print_notice(std::string(error.what()) + "\nSee `" + help + "`.");
    return 2;
  }
  if (!std::cout.flush()) throw std::runtime_error("can't write to standard output");
  return 0;
}

}  // namespace
}  // namespace tenon::cli

int main(int argc, char** argv) try {
  return tenon::cli::dispatch(tenon::cli::start_program(argc, argv));
} catch (const std::exception& error) {
  tenon::cli::print_notice(error.what());
  return 1;
}
