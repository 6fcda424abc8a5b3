#include "writers.hpp"

#include "base/text.hpp"
#include "tenon/sdk/dtype.hpp"

namespace tenon::opgen {

ApiOp spelled(ApiOp op, Spelling spell, std::string_view reserved) {
  Names parameters(reserved);
  Names results(reserved);
  for (Operand& input : op.inputs) input.name = parameters.claim(spell(input.name));
  for (Setting& setting : op.settings) setting.name = parameters.claim(spell(setting.name));
  for (Operand& output : op.outputs) output.name = results.claim(spell(output.name));
  return op;
}

std::string spell_endpoint(std::string_view endpoint, Spelling spell, std::string_view reserved) {
  std::vector<std::string> parts = core::split(endpoint, '.');
  for (std::string& part : parts) part = Names(reserved).claim(spell(part));
  return core::join(parts, ".");
}

Lines notice(const Style& style) {
  Lines lines = core::split(core::trim(style.licence), '\n');
  lines.emplace_back(kDoNotEdit);
  return lines;
}

std::string one_line(std::string_view text, const std::map<std::string, std::string>& escapes) {
  const std::string valid = core::to_valid_utf8(text);
  std::string line;
  for (std::string_view rest = core::trim(valid); !rest.empty();) {
    const auto escape = std::ranges::find_if(escapes, [&](const auto& entry) { return rest.starts_with(entry.first); });
    if (escape != escapes.end()) {
      line += escape->second;
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      line += rest[0];
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
    rest.remove_prefix(escape != escapes.end() ? escape->first.size() : 1);
  }
  return line;
}

std::string framed(const Lines& lines, std::string_view before, std::string_view after) {
  std::string text;
  for (const std::string& line : lines) text.append(before).append(line).append(after);
  return text;
}

std::string type_name(tenon_dtype dtype) { return sdk::dtype_name(dtype); }

std::string type_constant(tenon_dtype dtype) {
  std::string name = type_name(dtype);
  for (char& letter : name) letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return name;
}

bool allows_any(const ElementType& type) { return type.allowed.empty() || type.allowed.size() >= sdk::kDtypes.size(); }

}  // namespace tenon::opgen
