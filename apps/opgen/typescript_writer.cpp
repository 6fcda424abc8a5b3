// A function for each op in its group's namespace, and the facade.
#include "writers.hpp"

namespace tenon::opgen {
namespace {

using fmt::join;

// With the names that the code itself uses.
constexpr std::string_view kReserved =
    "arguments await break case catch class const constructor continue debugger default delete do else enum eval "
    "export "
    "extends false finally for function if implements import in instanceof interface let new null package private "
    "protected public return static super switch this throw true try typeof undefined var void while with yield "
    "count functions options others results scope tenon then toString valueOf";

std::string safe_name(std::string_view name) { return Names(kReserved).claim(camel_case(name)); }
std::string comment(std::string_view text) {
  return one_line(text, {{"*/", "*\\/"}, {"@", "\\@"}, {"\xE2\x80\xA8", " "}, {"\xE2\x80\xA9", " "}});
}

std::string literal(tenon_dtype dtype) {
  return fmt::format("'{}'", dtype == TENON_BOOL ? "boolean" : type_name(dtype));
}

std::string union_of(const ElementType& type) {
  Lines names;
  for (const tenon_dtype dtype : type.allowed) names.push_back(literal(dtype));
  return allows_any(type) ? "tenon.ElementType" : fmt::format("{}", join(names, " | "));
}

std::string element(const ElementType& type) {
  if (type.fixed != TENON_DTYPE_NONE) return literal(type.fixed);
  return type.variable.empty() ? union_of(type) : type.variable;
}

std::string value_type(const Setting& setting) {
  static const std::map<std::string, std::string> kTypes{
      {"int", "number | bigint"}, {"ints", "readonly (number | bigint)[]"},
      {"float", "number"},        {"floats", "readonly number[]"},
      {"text", "string"},         {"texts", "readonly string[]"},
      {"bool", "boolean"}};
  if (setting.kind == "type") return setting.type.variable;
  if (setting.kind == "tensor")
    return "tenon.Tensor<" + (setting.required ? element(setting.type) : "tenon.ElementType") + '>';
  return setting.values.empty() ? kTypes.at(setting.kind) : fmt::format("'{}'", join(setting.values, "' | '"));
}

// One op's function, with its main outputs or with all.
class Function {
 public:
  Function(const ApiOp& op, bool gives_all)
      : op_(spelled(op, camel_case, kReserved)),
        outputs_(gives_all ? op.outputs.size() : op.main_outputs()),
        suffix_(gives_all ? "_all" : "") {
    add_inputs();
    add_settings();
    if (op_.has_output_list()) add("count", "number", "How many results the list has.");
    if (fields_.empty()) return;
    parameters_.push_back(fmt::format("options: {{\n{}    }} = {{}}", framed(fields_, "      ")));
    arguments_.emplace_back("options");
  }

  std::string definition() const {
    Lines inputs;
    Lines attributes;
    for (const Operand& input : op_.inputs)
      inputs.push_back(!input.list      ? input.name
                       : input.optional ? "...(" + input.name + " ?? [])"
                                        : "..." + input.name);
    for (const Setting& setting : op_.settings) {
      const std::string value =
          setting.kind == "type" ? fmt::format("{0} && tenon.typeNumber({0})", setting.name) : setting.name;
      attributes.push_back(fmt::format("['{}']: {}", setting.id, value));
    }
    Lines results;
    for (size_t i = 0; i < outputs_; ++i) {
      const Operand& output = op_.outputs[i];
      results.push_back((outputs_ == 1 ? "" : output.name + ": ") +
                        (output.list ? fmt::format("results.slice({})", i) : fmt::format("results[{}]", i)));
    }
    const std::string start =
        fields_.empty()
            ? ""
            : fmt::format("    const {{ {}, ...others }} = options;\n    tenon.refuseOptions('{}', others);\n",
                          join(options_, ", "), op_.id);
    Lines variables = variables_;
    variables.insert(variables.begin(), "M extends tenon.Mode");
    return fmt::format(
        "{}  export function {}<{}>(\n    scope: tenon.Scope<M>,\n{}  ): {} {{\n{}"
        "    return scope.applyThen('{}', [{}], {{ {} }}, {}, (results) => ({}) as {});\n  }}\n\n",
        jsdoc(op_.home()), name(op_.home()), join(variables, ", "), framed(parameters_, "    ", ",\n"), result_type(),
        start, op_.id, join(inputs, ", "), join(attributes, ", "),
        op_.has_output_list() ? fmt::format("{} + count", outputs_ - 1) : fmt::format("{}", outputs_),
        outputs_ == 1 ? results[0] : fmt::format("{{ {} }}", join(results, ", ")), outputs_type());
  }

  std::string method(const Endpoint& endpoint) const {
    return fmt::format("{}  {}{}(\n{}  ): {} {{\n    return functions.{}.{}(this.#scope{});\n  }}\n\n", jsdoc(endpoint),
                       name(endpoint), variables_.empty() ? "" : fmt::format("<{}>", join(variables_, ", ")),
                       framed(parameters_, "    ", ",\n"), result_type(), safe_name(op_.home().group), name(op_.home()),
                       framed(arguments_, ", ", ""));
  }

 private:
  std::string name(const Endpoint& endpoint) const { return safe_name(endpoint.name + suffix_); }

  void add(const std::string& name, const std::string& type, const std::string& doc) {
    parameters_.push_back(name + ": " + type);
    arguments_.push_back(name);
    if (!doc.empty()) notes_.push_back(fmt::format("@param {} {}", name, comment(doc)));
  }

  void add_option(const std::string& name, const std::string& type, const std::string& doc) {
    if (!doc.empty()) fields_.push_back("/** " + comment(doc) + " */");
    fields_.push_back(fmt::format("{}?: {} | undefined;", name, type));
    options_.push_back(name);
  }

  // Only the first input of a variable decides it.
  void add_inputs() {
    for (size_t i = 0; i < op_.inputs.size(); ++i) {
      const Operand& input = op_.inputs[i];
      const bool follows = op_.binds(input.type.variable, i);
      if (!follows && !input.type.variable.empty())
        variables_.push_back(fmt::format("{0} extends {1} = {1}", input.type.variable, union_of(input.type)));
      std::string type =
          "tenon.Operand<" + (follows ? "NoInfer<" + element(input.type) + '>' : element(input.type)) + '>';
      if (input.list) type = fmt::format("readonly {}[]", type);
      if (i < op_.leading_inputs()) {
        add(input.name, input.optional ? type + " | undefined" : type, input.doc);
      } else {
        add_option(input.name, type, input.doc);
      }
    }
  }

  void add_settings() {
    for (const Setting& setting : op_.settings) {
      if (setting.required) {
        add(setting.name, value_type(setting), setting.description());
      } else {
        add_option(setting.name, value_type(setting), setting.description());
      }
      if (setting.type.variable.empty() || (setting.kind != "type" && !setting.required)) continue;
      const Operand& output = *std::ranges::find(op_.outputs, setting.id, &Operand::type_from);
      const std::string usual =
          setting.required ? "tenon.ElementType" : element(op_.type_of(output, op_.inputs.size(), false));
      variables_.push_back(fmt::format("{} extends tenon.ElementType = {}", setting.type.variable, usual));
    }
  }

  std::string outputs_type() const {
    Lines types;
    for (size_t i = 0; i < outputs_; ++i) {
      const Operand& output = op_.outputs[i];
      std::string type = element(op_.type_of(output, op_.inputs.size(), true));
      if (!output.type_from.empty()) type = fmt::format("NoInfer<{}>", type);
      types.push_back(
          fmt::format("{}tenon.Tensor<{}>{}", outputs_ == 1 ? "" : output.name + ": ", type, output.list ? "[]" : ""));
    }
    return outputs_ == 1 ? types[0] : fmt::format("{{ {} }}", join(types, "; "));
  }

  std::string result_type() const { return "tenon.Result<M, " + outputs_type() + '>'; }

  std::string jsdoc(const Endpoint& endpoint) const {
    Lines lines = notes_;
    lines.insert(lines.begin(), comment(op_.doc));
    if (!endpoint.replacement.empty())
      lines.push_back("@deprecated Use " + spell_endpoint(endpoint.replacement, camel_case, kReserved) + '.');
    return "  /**\n" + framed(lines, "   * ") + "   */\n";
  }

  ApiOp op_;
  size_t outputs_;
  std::string suffix_;
  Lines variables_;
  Lines parameters_;
  Lines arguments_;
  Lines notes_;
  Lines fields_;
  Lines options_;
};

std::vector<Function> functions_of(const ApiOp& op) {
  std::vector<Function> functions{{op, false}};
  if (op.has_more_outputs()) functions.emplace_back(op, true);
  return functions;
}

}  // namespace

std::string write_typescript(const Groups& groups, const Style& style) {
  std::string text;
  for (const std::string& line : notice(style)) text += "// " + comment(line) + '\n';
  text += fmt::format("import * as tenon from '{}';\n\n", style.typescript_import);
  std::string fields;
  std::string starts;
  for (const auto& [group, entries] : groups) {
    std::string definitions;
    std::string methods;
    for (const Entry& entry : entries) {
      for (const Function& function : functions_of(*entry.op)) {
        if (entry.is_home()) definitions += function.definition();
        if (entry.is_visible()) methods += function.method(*entry.endpoint);
      }
    }
    if (!definitions.empty())
      text += fmt::format("export namespace functions.{} {{\n{}}}\n\n", safe_name(group), definitions);
    if (methods.empty()) continue;
    text += fmt::format(
        "export class {}Ops<M extends tenon.Mode> {{\n  readonly #scope: tenon.Scope<M>;\n\n"
        "  constructor(scope: tenon.Scope<M>) {{\n    this.#scope = scope;\n  }}\n\n{}}}\n\n",
        pascal_case(group), methods);
    fields += fmt::format("  readonly {}: {}Ops<M>;\n", safe_name(group), pascal_case(group));
    starts += fmt::format("    this.{} = new {}Ops(scope);\n", safe_name(group), pascal_case(group));
  }
  return text + fmt::format(
                    "/** The visible ops, by group, in one scope. */\nexport class Ops<M extends tenon.Mode> {{\n{}\n"
                    "  constructor(readonly scope: tenon.Scope<M>) {{\n{}  }}\n}}\n",
                    fields, starts);
}

}  // namespace tenon::opgen
