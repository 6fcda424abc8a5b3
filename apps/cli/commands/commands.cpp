#include "commands/commands.hpp"

namespace tenon::cli {

std::span<const Command> commands() {
  constexpr unsigned kRouted = kHost | kModel | kRouting;
  constexpr unsigned kCompared = kHost | kModel | kInputs | kComparison;
  static constexpr std::array<Command, 14> kCommands{{
      {"devices", "", "Rank this machine's devices, the winner first.", "tenon devices --set backends.cpu.priority=50",
       kHost | kDeviceInfo | kRetest, devices},
      {"run", " MODEL -i NAME=FILE... -o DIR", "Run an ONNX model, and write its outputs to files.",
       "tenon run resnet18.onnx -i photo.jpg --pixels imagenet -o results", kRouted | kInputs | kOutputs, run},
      {"compare", " MODEL [-i NAME=FILE]...",
       "Run a model on every device, and give each one's error, time and memory.",
       "tenon compare resnet18.onnx -i photo.jpg", kCompared, compare},
      {"bench", " MODEL [-i NAME=FILE]...", "Time a model, from inputs to outputs in host memory.",
       "tenon bench detector.onnx --shape x=1x3x416x640 --threads 2", kRouted | kInputs | kRuns, bench},
      {"decode", " MODEL --tokens 1,2,3 --count N",
       "Continue a prompt with a decoder's likeliest tokens, and time that.",
       "tenon decode model.onnx --tokens 504,2644,2643 --count 32", kRouted | kInputs | kTokens, decode},
      {"inspect", " MODEL", "List a model's inputs, outputs and ops, with every op that is unsupported.",
       "tenon inspect resnet18.onnx", kRouted, inspect},
      {"ops", "", "List every op, and which backends run it.", "tenon ops", kHost, ops},
      {"explain", " [MODEL]", "Say why each device ranks where it does, and where each node of a model runs.",
       "tenon explain resnet18.onnx", kRouted | kOptionalFile | kDeviceInfo | kDot, explain},
      {"report", " [MODEL]", "Write one file for a bug report, with no model data and no user's name.",
       "tenon report resnet18.onnx -i photo.jpg", kCompared | kOptionalFile | kReportFile, report},
      {"flags", "", "List every setting, with its value and the layer that set it.", "tenon flags --config my.yaml",
       kHost, flags},
      {"check-config", " [FILE]", "Look for mistakes in a config or rule file.", "tenon check-config my.yaml",
       kHost | kOptionalFile, check_config},
      {"check-plugin", " FILE", "Run the conformance kit on a plugin, and say what to mend.",
       "tenon check-plugin libtenon_example.so", kHost | kOptionalFile, check_plugin},
      {"completion", " bash|zsh", "Print a script that completes commands and options in that shell.",
       "tenon completion bash > ~/.local/share/bash-completion/completions/tenon", kOptionalFile, completion},
      {"man", "", "Print the man page.", "tenon man | man -l -", 0, man},
  }};
  return kCommands;
}

}  // namespace tenon::cli
