// A function for each op in its group's namespace, and the facade. tenon/cpp/typed.hpp has what they use.
#include "writers.hpp"

namespace tenon::opgen {
namespace {

using fmt::join;

// With the macros that have lower-case names, and the names that the code itself uses.
constexpr std::string_view kReserved =
    "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default "
    "delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto if inline "
    "int "
    "int64_t interface linux long mutable namespace near new noexcept not not_eq nullptr offsetof operator or or_eq "
    "private protected public register reinterpret_cast requires return short signed size_t sizeof small static "
    "static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef "
    "typeid "
    "typename typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq "
    "call count options results scope std tenon tenon_dtype";

std::string safe_name(std::string_view name) { return Names(kReserved).claim(snake_case(name)); }

std::string comment(std::string_view text) {
  const std::string line = one_line(text, {{"??", "? ?"}});
  return line.ends_with('\\') ? line + '.' : line;
}

// One op's function, with its main outputs or with all.
class Function {
 public:
  Function(const ApiOp& op, bool gives_all)
      : op_(spelled(op, snake_case, kReserved)),
        leading_(op.leading_inputs()),
        outputs_(gives_all ? op.outputs.size() : op.main_outputs()),
        suffix_(gives_all ? "_all" : ""),
        stem_(pascal_case(op.home().name)) {
    add_parameters();
  }

  std::string options_struct() const {
    Lines fields;
    Lines variables;
    for (size_t i = leading_; i < op_.inputs.size(); ++i) {
      const Operand& input = op_.inputs[i];
      fields.push_back(field(input_type(input, false), input.name, input.doc));
    }
    for (const Setting& setting : op_.settings) {
      if (setting.required || setting.kind == "type") continue;
      const bool is_list = setting.kind.ends_with('s');
      fields.push_back(field(is_list ? value_type(setting) : "std::optional<" + value_type(setting) + '>', setting.name,
                             setting.description()));
    }
    if (fields.empty()) return "";
    for (const std::string& variable : option_variables()) variables.push_back("class " + variable);
    return fmt::format("{}struct {}Options {{\n{}}};\n\n", template_line(variables), stem_, framed(fields, "  "));
  }

  std::string outputs_struct() const {
    if (outputs_ == 1) return "";
    Lines fields;
    Lines variables;
    for (size_t i = 0; i < outputs_; ++i) {
      variables.push_back(fmt::format("class R{}", i));
      fields.push_back(field(fmt::format("R{}", i), op_.outputs[i].name, op_.outputs[i].doc));
    }
    return fmt::format("{}struct {} {{\n{}}};\n\n", template_line(variables), outputs_name(), framed(fields, "  "));
  }

  std::string definition() const {
    Lines body{fmt::format("::tenon::detail::OpCall call(\"{}\");", op_.id)};
    for (size_t i = 0; i < op_.inputs.size(); ++i)
      body.push_back(fmt::format("call.input({}{});", i < leading_ ? "" : "options.", op_.inputs[i].name));
    for (const Setting& setting : op_.settings) {
      body.push_back(setting.kind == "type"
                         ? fmt::format("call.type(\"{}\", {});", setting.id, setting.type.variable)
                         : fmt::format("call.{}(\"{}\", {}{});", setting.required ? "set" : "offer", setting.id,
                                       setting.required ? "" : "options.", setting.name));
    }
    const size_t singles = outputs_ - (op_.has_output_list() ? 1 : 0);
    body.push_back(
        fmt::format("const auto results = call.run(scope, {}{});", singles, op_.has_output_list() ? " + count" : ""));
    Lines results;
    for (size_t i = 0; i < singles; ++i) results.push_back(fmt::format("results[{}]", i));
    if (op_.has_output_list())
      results.push_back(
          fmt::format("::tenon::detail::rest_of<{}>(results, {})", output_type(op_.outputs.back()), singles));
    body.push_back(
        fmt::format(outputs_ == 1 ? fmt::runtime("return {};") : fmt::runtime("return {{{}}};"), join(results, ", ")));
    Lines parameters = parameters_;
    parameters.insert(parameters.begin(), "const ::tenon::Scope& scope");
    return fmt::format("{}inline {} {}({}) {{\n{}}}\n\n", preamble(op_.home(), ""), result_type(), name(op_.home()),
                       join(parameters, ", "), framed(body, "  "));
  }

  std::string method(const Endpoint& endpoint, const std::string& root) const {
    const std::string home = fmt::format("::{}::{}::", root, safe_name(op_.home().group));
    Lines parameters = parameters_;
    if (has_options_) parameters.back().insert(std::string_view("const ").size(), home);
    const std::string explicit_types = type_arguments_.empty() ? "" : fmt::format("<{}>", join(type_arguments_, ", "));
    return fmt::format("{}  {}{} {}({}) const {{\n    return {}{}{}(scope_{});\n  }}\n\n", preamble(endpoint, "  "),
                       outputs_ == 1 ? "" : home, result_type(), name(endpoint), join(parameters, ", "), home,
                       name(op_.home()), explicit_types, framed(arguments_, ", ", ""));
  }

 private:
  static std::string template_line(const Lines& parameters) {
    return parameters.empty() ? "" : fmt::format("template <{}>\n", join(parameters, ", "));
  }

  static std::string field(const std::string& type, const std::string& name, const std::string& doc) {
    return fmt::format("{} {}{{}};{}", type, name, doc.empty() ? "" : "  ///< " + comment(doc));
  }

  static std::string value_type(const Setting& setting) {
    static const std::map<std::string, std::string> kTypes{
        {"int", "int64_t"},      {"ints", "std::vector<int64_t>"},
        {"float", "float"},      {"floats", "std::vector<float>"},
        {"text", "std::string"}, {"texts", "std::vector<std::string>"},
        {"bool", "bool"},        {"tensor", "::tenon::Tensor"}};
    return kTypes.at(setting.kind);
  }

  std::string name(const Endpoint& endpoint) const { return safe_name(endpoint.name + suffix_); }
  std::string outputs_name() const { return stem_ + pascal_case(suffix_.empty() ? "Outputs" : "AllOutputs"); }

  std::string tensor_type(const ElementType& type) const {
    if (type.fixed != TENON_DTYPE_NONE) return fmt::format("::tenon::Typed<TENON_{}>", type_constant(type.fixed));
    return op_.binds(type.variable, leading_) ? type.variable : "::tenon::Tensor";
  }

  // Only the first input of a variable decides it, and the others convert.
  std::string input_type(const Operand& input, bool follows) const {
    std::string type = tensor_type(input.type);
    if (input.list) type = "std::vector<" + type + '>';
    return follows ? "std::type_identity_t<" + type + '>' : type;
  }

  std::string output_type(const Operand& output) const {
    std::string usual = tensor_type(op_.type_of(output, leading_, false));
    const auto source = std::ranges::find(op_.settings, output.type_from, &Setting::id);
    if (source == op_.settings.end()) return usual;
    if (source->kind == "type") return fmt::format("::tenon::TypedOr<{}, {}>", source->type.variable, usual);
    return source->required ? source->type.variable : usual;
  }

  std::string result_type() const {
    Lines types;
    for (size_t i = 0; i < outputs_; ++i) {
      const Operand& output = op_.outputs[i];
      types.push_back(output.list ? "std::vector<" + output_type(output) + '>' : output_type(output));
    }
    return outputs_ == 1 ? types[0] : fmt::format("{}<{}>", outputs_name(), join(types, ", "));
  }

  std::set<std::string> option_variables() const {
    std::set<std::string> variables;
    for (size_t i = leading_; i < op_.inputs.size(); ++i) {
      if (op_.binds(op_.inputs[i].type.variable, leading_)) variables.insert(op_.inputs[i].type.variable);
    }
    return variables;
  }

  void add_variable(const ElementType& type) {
    Lines allowed;
    if (!allows_any(type)) {
      for (const tenon_dtype dtype : type.allowed) allowed.push_back("TENON_" + type_constant(dtype));
    }
    templates_.push_back(fmt::format("::tenon::TensorOf<{}> {} = ::tenon::Tensor", join(allowed, ", "), type.variable));
  }

  void add(const std::string& type, const std::string& name, const std::string& doc, const char* usual = "") {
    parameters_.push_back(fmt::format("{} {}{}", type, name, usual));
    arguments_.push_back(name);
    if (!doc.empty()) notes_.push_back(fmt::format("@param {} {}", name, comment(doc)));
  }

  void add_parameters() {
    for (const Setting& setting : op_.settings) {
      if (setting.kind != "type") continue;
      templates_.push_back(
          fmt::format("tenon_dtype {}{}", setting.type.variable, setting.required ? "" : " = TENON_DTYPE_NONE"));
      type_arguments_.push_back(setting.type.variable);
      notes_.push_back(
          fmt::format("@tparam {} `{}`. {}", setting.type.variable, setting.name, comment(setting.description())));
    }
    for (size_t i = 0; i < leading_; ++i) {
      const Operand& input = op_.inputs[i];
      const bool follows = op_.binds(input.type.variable, i);
      if (!follows && !input.type.variable.empty()) add_variable(input.type);
      add("const " + input_type(input, follows) + '&', input.name,
          input.optional ? input.doc + " May be {}." : input.doc);
    }
    for (const Setting& setting : op_.settings) {
      if (!setting.required || setting.kind == "type") continue;
      if (!setting.type.variable.empty()) add_variable(setting.type);
      const std::string type = setting.type.variable.empty() ? value_type(setting) : setting.type.variable;
      add("const " + type + '&', setting.name, setting.description());
    }
    if (op_.has_output_list()) add("size_t", "count", "How many results the list has.");
    has_options_ = !options_struct().empty();
    Lines variables;
    for (const std::string& variable : option_variables())
      variables.push_back("std::type_identity_t<" + variable + '>');
    if (has_options_)
      add(fmt::format("const {}Options{}&", stem_, variables.empty() ? "" : fmt::format("<{}>", join(variables, ", "))),
          "options", "", " = {}");
  }

  std::string preamble(const Endpoint& endpoint, const std::string& indent) const {
    std::string text = indent + "/// " + comment(op_.doc) + '\n' + framed(notes_, indent + "/// ");
    if (!templates_.empty()) text += indent + template_line(templates_);
    if (!endpoint.replacement.empty())
      text += fmt::format("{}[[deprecated(\"use {}\")]]\n", indent,
                          spell_endpoint(endpoint.replacement, snake_case, kReserved));
    return text;
  }

  ApiOp op_;
  size_t leading_;
  size_t outputs_;
  std::string suffix_;
  std::string stem_;
  Lines templates_;
  Lines type_arguments_;
  Lines parameters_;
  Lines arguments_;
  Lines notes_;
  bool has_options_ = false;
};

std::vector<Function> functions_of(const ApiOp& op) {
  std::vector<Function> functions{{op, false}};
  if (op.has_more_outputs()) functions.emplace_back(op, true);
  return functions;
}

std::string write_functions(const std::string& group, const std::vector<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries) {
    if (!entry.is_home()) continue;
    const std::vector<Function> functions = functions_of(*entry.op);
    text += functions[0].options_struct();
    for (const Function& function : functions) text += function.outputs_struct() + function.definition();
  }
  return fmt::format("namespace {0} {{\n\n{1}}}  // namespace {0}\n\n", safe_name(group), text);
}

std::string write_facade(const Groups& groups, const std::string& root) {
  std::string classes;
  Lines members;
  Lines starts;
  for (const auto& [group, entries] : groups) {
    std::string methods;
    for (const Entry& entry : entries) {
      if (!entry.is_visible()) continue;
      for (const Function& function : functions_of(*entry.op)) methods += function.method(*entry.endpoint, root);
    }
    if (methods.empty()) continue;
    classes += fmt::format(R"(class {0}Ops {{
 public:
  explicit {0}Ops(::tenon::Scope scope) : scope_(std::move(scope)) {{}}

{1} private:
  ::tenon::Scope scope_;
}};

)",
                           pascal_case(group), methods);
    members.push_back(fmt::format("{}Ops {};", pascal_case(group), safe_name(group)));
    starts.push_back(safe_name(group) + "(scope)");
  }
  return classes + fmt::format(R"(/// The visible ops, by group, in one scope.
struct Ops {{
  explicit Ops(::tenon::Scope given) : scope(std::move(given)){} {{}}

  ::tenon::Scope scope;
{}}};

)",
                               framed(starts, ", ", ""), framed(members, "  "));
}

}  // namespace

std::string write_cpp(const Groups& groups, const Style& style) {
  std::string text;
  for (const std::string& line : notice(style)) text += "// " + comment(line) + '\n';
  text += R"(#pragma once

#include "tenon/cpp/typed.hpp"

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
TENON_BEGIN_DEPRECATED_CALLS

)";
  text += fmt::format("namespace {} {{\n\n", style.cpp_namespace);
  for (const auto& [group, entries] : groups) text += write_functions(group, entries);
  return text + write_facade(groups, style.cpp_namespace) +
         fmt::format(R"(}}  // namespace {}

TENON_END_DEPRECATED_CALLS
#pragma pop_macro("min")
#pragma pop_macro("max")
)",
                     style.cpp_namespace);
}

}  // namespace tenon::opgen
