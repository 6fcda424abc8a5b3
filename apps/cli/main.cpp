// The `tenon` command. It uses nothing but the public API.
#include <algorithm>
#include <iomanip>
#include <iostream>

#include "commands/commands.hpp"
#include "tenon/tenon.h"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

void print_overview(std::ostream& out) {
  out << "Usage: tenon COMMAND [OPTION]...\n\nTenon runs ONNX models on the best device that this machine "
         "has.\n\nCommands:\n";
  for (const Command& command : commands())
    out << "  " << std::left << std::setw(14) << command.name << command.summary << '\n';
  out << "\nExamples:\n";
  for (const Command& command : commands()) out << "  " << command.example << '\n';
  out << "\n`tenon COMMAND --help` lists a command's options, and `tenon --version` prints the version.\n";
}

const Command& find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  std::string names;
  for (const Command& command : commands()) names += std::string(names.empty() ? "" : ", ") + command.name;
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
