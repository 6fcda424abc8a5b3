#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "commands/commands.hpp"

namespace tenon::cli {
namespace {

constexpr const char* kBeginning = R"(.TH TENON 1 "" "Tenon )" TENON_VERSION R"("
.nh
.ad l
.SH NAME
tenon \- run ONNX models on the best device that this machine has
.SH SYNOPSIS
.B tenon
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
Tenon finds backend plugins, ranks their devices by priority and by compatibility rules, and sends each op of a model to
the best device that accepts it. GPU drivers run in worker processes, so one that fails costs only a warning.
A MODEL is a file or a URL.
)";

constexpr const char* kEnd = R"(.SH ENVIRONMENT
.TP
.B TENON_CONFIG
The user's config file.
.TP
.B TENON_PLUGIN_PATH
Folders of plugins, separated by colons.
.SH FILES
.TP
.B ~/.config/tenon/tenon.yaml
The user's config, unless TENON_CONFIG or XDG_CONFIG_HOME is set.
.TP
.B ~/.cache/tenon
The cache, unless XDG_CACHE_HOME is set. It may be deleted.
.TP
.B PREFIX/lib/tenon/plugins
The installed plugins. A file called libtenon_NAME.so there is a backend.
.SH EXIT STATUS
0 on success, 1 on bad input or a failed run, check or comparison, and 2 on bad usage.
.SH SEE ALSO
The manual in PREFIX/share/doc/tenon.
)";

std::string roff(const std::string& text) { return "\\&" + boost::replace_all_copy(text, "-", "\\-"); }

// Options that the same commands take share a heading.
void print_options() {
  using Names = std::vector<std::string>;
  std::vector<std::pair<Option, Names>> options;
  for (const Command& command : commands()) {
    for (const Option& option : options_of(command)) {
      auto found = std::ranges::find(options, option, &std::pair<Option, Names>::first);
      if (found == options.end()) found = options.emplace(found, option, Names());
      found->second.emplace_back(command.name);
    }
  }
  std::vector<Names> headings;
  for (const auto& [option, names] : options) {
    if (std::ranges::count(headings, names) == 0) headings.push_back(names);
  }
  std::cout << ".SH OPTIONS\n";
  for (const Names& heading : headings) {
    std::cout << ".SS For " << (heading.size() == commands().size() ? "every command" : roff(toolkit::joined(heading)))
              << '\n';
    for (const auto& [option, names] : options) {
      if (names != heading) continue;
      const std::string spelling = option.letter + (option.letter.empty() ? "" : ", ") + option.name;
      std::cout << ".TP\n.B " << roff(spelling + ' ' + option.value) << '\n' << roff(option.description) << '\n';
    }
  }
}

}  // namespace

void man(const Arguments& /*arguments*/) {
  std::cout << kBeginning << ".SH COMMANDS\n";
  for (const Command& command : commands())
    std::cout << ".TP\n.B " << roff(std::string(command.name) + command.usage) << '\n' << roff(command.summary) << '\n';
  print_options();
  std::cout << ".SH EXAMPLES\n.nf\n";
  for (const Command& command : commands()) std::cout << roff(command.example) << '\n';
  std::cout << ".fi\n" << kEnd;
}

}  // namespace tenon::cli
