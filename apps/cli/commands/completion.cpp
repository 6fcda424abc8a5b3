#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "commands/commands.hpp"

namespace tenon::cli {
namespace {

using toolkit::joined;

// Of "npy|pb". Empty unless it is such a list.
std::string choices_in(const std::string& value) {
  return value.find('|') == std::string::npos ? "" : joined(toolkit::words_of(value, "|"), " ");
}

bool takes_a_file(const Command& command) { return (command.takes & (kModel | kOptionalFile)) != 0; }

// Bash makes words of the parts of --format=png and of x=photo.jpg. An empty reply falls back on files.
void print_bash() {
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  std::cout << "# Made by `tenon completion bash`.\n_tenon() {\n"
            << "  local word=$2 option=$3 options= choices=\n"
            << "  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
            << "  case ${COMP_WORDS[1]} in\n";
  for (const Command& command : commands()) {
    std::vector<std::string> options;
    std::cout << "    " << command.name << ")\n      case $option in\n";
    for (const Option& option : options_of(command)) {
      options.push_back(option.name);
      const std::string pattern = "        " + option.name + (option.letter.empty() ? "" : "|") + option.letter + ") ";
      if (option.value == "DIR") std::cout << pattern << "compopt +o default -o dirnames 2>/dev/null ;;\n";
      if (!choices_in(option.value).empty())
        std::cout << pattern << "choices='" << choices_in(option.value) << "' ;;\n";
    }
    if (const std::string choices = choices_in(command.usage); !choices.empty())
      std::cout << "        " << command.name << ") [[ $word == -* ]] || choices='" << choices << "' ;;\n";
    std::cout << "      esac\n      options='" << joined(options, " ") << "' ;;\n";
  }
  std::cout << "  esac\n"
            << "  [[ -n $choices || $word != -* ]] || choices=$options\n"
            << "  ((COMP_CWORD > 1)) || choices='" << joined(names, " ") << " --help --version'\n"
            << "  COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
            << "}\ncomplete -o default -F _tenon tenon\n";
}

// For within single quotes, in a specification.
std::string zsh_text(std::string text) {
  for (const std::string special : {"[", "]", ":"}) boost::replace_all(text, special, '\\' + special);
  return boost::replace_all_copy(text, "'", "'\\''");
}

std::string zsh_action(const std::string& value) {
  if (!choices_in(value).empty()) return '(' + choices_in(value) + ')';
  if (value == "NAME=FILE") return R"({compset -P "*="; _files})";
  return value == "DIR" ? "_files -/" : value == "FILE" ? "_files" : " ";
}

void print_zsh() {
  std::cout << "#compdef tenon\n# Made by `tenon completion zsh`.\nif ((CURRENT == 2)); then\n  local -a all=(\n";
  for (const Command& command : commands())
    std::cout << "    '" << command.name << ':' << zsh_text(command.summary) << "'\n";
  std::cout << "    '--help:List the commands.' '--version:Print the version.')\n"
            << "  _describe command all\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const Command& command : commands()) {
    std::cout << "  " << command.name << ") _arguments";
    for (const Option& option : options_of(command)) {
      const std::string rest =
          '[' + zsh_text(option.description) + ']' +
          (option.value.empty() ? "" : ':' + zsh_text(option.value) + ':' + zsh_action(option.value));
      std::cout << " \\\n    '*" << option.name << (option.value.empty() ? "" : "=") << rest << '\'';
      if (!option.letter.empty()) std::cout << " \\\n    '*" << option.letter << rest << '\'';
    }
    if (takes_a_file(command))
      std::cout << " \\\n    '1: :" << zsh_action(choices_in(command.usage).empty() ? "FILE" : command.usage) << '\'';
    std::cout << " ;;\n";
  }
  std::cout << "esac\n";
}

}  // namespace

void completion(const Arguments& arguments) {
  if (arguments.model != "bash" && arguments.model != "zsh") throw UsageError("name the shell: bash or zsh");
  arguments.model == "bash" ? print_bash() : print_zsh();
}

}  // namespace tenon::cli
