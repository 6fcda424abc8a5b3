#include "api.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "names.hpp"
#include "tenon/sdk/dtype.hpp"

namespace tenon::opgen {
namespace {

std::vector<tenon_dtype> every_type() {
  std::vector<tenon_dtype> all;
  all.reserve(sdk::kDtypes.size());
  for (const sdk::DtypeInfo& info : sdk::kDtypes) all.push_back(info.dtype);
  return all;
}

// Variables are named afresh, so that none is a word of some language.
std::string variable_name(size_t index) { return index == 0 ? "T" : "T" + std::to_string(index); }

Operand operand_of(const OpDefinition& op, const ArgumentDefinition& argument) {
  Operand operand{{argument.name, argument.name, argument.doc},
                  {argument.fixed},
                  argument.optional,
                  argument.variadic,
                  argument.type_from};
  if (!argument.variable) return operand;
  const std::vector<tenon_dtype>& allowed = op.types[*argument.variable].allowed;
  operand.type = {allowed.size() == 1 ? allowed[0] : TENON_DTYPE_NONE, "", allowed};
  if (allowed.size() > 1 && !argument.mixed) operand.type.variable = variable_name(*argument.variable);
  return operand;
}

Setting setting_of(const OpDefinition& op, const AttributeDefinition& attribute, size_t& variables) {
  Setting setting{{attribute.name, attribute.name, attribute.doc},
                  attribute.type,
                  attribute.required,
                  attribute.default_value,
                  attribute.values};
  if (std::ranges::count(op.outputs, attribute.name, &ArgumentDefinition::type_from) == 0) return setting;
  setting.type = {TENON_DTYPE_NONE, variable_name(variables++), every_type()};
  if (setting.kind == "int") setting.kind = "type";
  return setting;
}

tenon_dtype default_type(const Setting& setting) {
  return static_cast<tenon_dtype>(core::parse_integer(setting.default_value.value_or("0")).value_or(0));
}

void check_distinct(const Groups& groups) {
  std::map<std::string, const ApiOp*> owners;
  for (const auto& [group, entries] : groups) {
    for (const auto& [op, endpoint] : entries) {
      for (const char* suffix : {"", "All"}) {
        if (*suffix != '\0' && !op->has_more_outputs()) continue;
        const std::string name = camel_case(group) + '.' + camel_case(endpoint->name) + suffix;
        const auto [owner, is_new] = owners.emplace(core::to_lower(name), op);
        if (!is_new)
          core::invalid(endpoint->where, ": ", op->id, " and ", owner->second->id, " would both be ", name,
                        "; rename one in an overlay");
      }
    }
  }
}

}  // namespace

std::string Setting::description() const {
  std::vector<std::string> sentences;
  if (!doc.empty()) sentences.push_back(doc);
  if (!values.empty()) sentences.push_back("One of " + core::join(values, ", ") + '.');
  std::string usual = default_value.value_or("");
  if (kind == "type") usual = default_type(*this) != TENON_DTYPE_NONE ? sdk::dtype_name(default_type(*this)) : "";
  if (kind == "bool" && default_value) usual = usual == "0" ? "false" : "true";
  if (!usual.empty()) sentences.push_back("By default " + usual + '.');
  return core::join(sentences, " ");
}

size_t ApiOp::leading_inputs() const {
  size_t count = inputs.size();
  while (count > 0 && inputs[count - 1].optional) --count;
  return count;
}

size_t ApiOp::main_outputs() const {
  size_t count = outputs.size();
  while (count > 0 && outputs[count - 1].optional) --count;
  return count == 0 || has_output_list() ? outputs.size() : count;
}

bool ApiOp::binds(const std::string& variable, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    if (!variable.empty() && inputs[i].type.variable == variable) return true;
  }
  return false;
}

ElementType ApiOp::type_of(const Operand& output, size_t count, bool with_types) const {
  const auto source = std::ranges::find(settings, output.type_from, &Setting::id);
  if (source != settings.end()) {
    if (source->required || (with_types && source->kind == "type")) return source->type;
    if (source->kind != "type") return {};
    if (default_type(*source) != TENON_DTYPE_NONE) return {default_type(*source)};
  }
  return output.type.fixed != TENON_DTYPE_NONE || binds(output.type.variable, count) ? output.type : ElementType{};
}

ApiOp api_of(const OpDefinition& op) {
  std::string group = op.family;
  std::ranges::replace_if(
      group,
      [](char letter) {
        return !core::is_identifier(std::string{'_', letter});
      },
      '_');
  ApiOp api{op.full_name(), op.doc, {{snake_case(group), op.name, "", op.where}}};
  for (const ArgumentDefinition& input : op.inputs) api.inputs.push_back(operand_of(op, input));
  for (const ArgumentDefinition& output : op.outputs) {
    // A later output would change the type that programs unpack.
    if (output.since == 0) api.outputs.push_back(operand_of(op, output));
  }
  size_t variables = op.types.size();
  for (const AttributeDefinition& attribute : op.attributes) {
    api.settings.push_back(setting_of(op, attribute, variables));
    if (attribute.type != "graph") continue;
    api.visibility = Visibility::kSkipped;
    api.why_skipped = "it has a graph attribute";
  }
  return api;
}

Groups group_ops(const std::vector<ApiOp>& ops) {
  Groups groups;
  for (const ApiOp& op : ops) {
    if (op.visibility == Visibility::kSkipped) continue;
    for (const Endpoint& endpoint : op.endpoints) groups[snake_case(endpoint.group)].push_back({&op, &endpoint});
  }
  for (auto& [group, entries] : groups)
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return snake_case(entry.endpoint->name); });
  check_distinct(groups);
  return groups;
}

}  // namespace tenon::opgen
