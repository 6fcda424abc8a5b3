// The op reference.
#include "writers.hpp"

namespace tenon::opgen {
namespace {

using fmt::join;

std::string prose(std::string_view text) {
  return one_line(
      text, {{"|", "\\|"}, {"<", "&lt;"}, {">", "&gt;"}, {"*", "\\*"}, {"[", "\\["}, {"\\", "\\\\"}, {"#", "\\#"}});
}

std::string types_of(const Operand& operand) {
  if (!operand.type_from.empty()) return fmt::format("as `{}` says", operand.type_from);
  if (operand.type.fixed != TENON_DTYPE_NONE) return type_name(operand.type.fixed);
  Lines names;
  for (const tenon_dtype dtype : operand.type.allowed) names.push_back(type_name(dtype));
  const std::string allowed = allows_any(operand.type) ? "any" : fmt::format("{}", join(names, ", "));
  return operand.type.variable.empty() ? allowed : operand.type.variable + ": " + allowed;
}

std::string row(const Member& member, const char* role, bool is_optional, const std::string& type,
                const std::string& doc) {
  const std::string origin = member.name == member.id ? "" : fmt::format(" (`{}` by name)", member.id);
  return fmt::format("| `{}`{} | {}{} | {} | {} |\n", member.name, origin, is_optional ? "optional " : "", role, type,
                     prose(doc));
}

std::string section(const Entry& entry) {
  const ApiOp& op = *entry.op;
  std::string text = fmt::format("### {}\n\n", entry.endpoint->name);
  if (!entry.endpoint->replacement.empty())
    text += fmt::format("**Deprecated:** use `{}`.\n\n", entry.endpoint->replacement);
  if (!entry.is_home()) return text + fmt::format("The same as `{}.{}`.\n\n", op.home().group, op.home().name);
  text += fmt::format("{}\n\nBy name it is `{}`.\n\n| Name | Is | Type | Notes |\n|---|---|---|---|\n", prose(op.doc),
                      op.id);
  for (const Operand& input : op.inputs)
    text += row(input, input.list ? "inputs" : "input", input.optional, types_of(input), input.doc);
  for (const Setting& setting : op.settings)
    text += row(setting, "attribute", !setting.required, setting.kind, setting.description());
  for (const Operand& output : op.outputs)
    text += row(output, output.list ? "outputs" : "output", output.optional, types_of(output), output.doc);
  return text + '\n';
}

}  // namespace

std::string write_markdown(const std::vector<ApiOp>& ops, const Groups& groups, const Style& style) {
  std::string text;
  for (const std::string& line : notice(style)) text += "<!-- " + one_line(line, {{">", "&gt;"}}) + " -->\n";
  text += "\n# Op reference\n\nNames are in snake_case in C++, and in camelCase in Java and TypeScript.\n\n";
  for (const auto& [group, entries] : groups) {
    std::string sections;
    for (const Entry& entry : entries) {
      if (entry.is_visible()) sections += section(entry);
    }
    if (!sections.empty()) text += fmt::format("## {}\n\n{}", group, sections);
  }
  std::string skipped;
  for (const ApiOp& op : ops) {
    if (op.visibility == Visibility::kSkipped) skipped += fmt::format("- `{}`: {}\n", op.id, op.why_skipped);
  }
  return skipped.empty() ? text : text + "## Only by name\n\n" + skipped;
}

}  // namespace tenon::opgen
