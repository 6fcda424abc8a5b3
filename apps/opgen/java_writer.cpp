// A class for each op in its group's package, a class for each group, and the facade.
#include "base/text.hpp"
#include "tenon/sdk/dtype.hpp"
#include "writers.hpp"

namespace tenon::opgen {
namespace {

using fmt::join;

// With the methods that the classes inherit, and the names that the code itself uses.
constexpr std::string_view kReserved =
    "abstract assert boolean break byte case catch char class const continue default do double else enum extends false "
    "final finally float for goto if implements import instanceof int interface long native new null package permits "
    "private protected public record return sealed short static strictfp super switch synchronized this throw throws "
    "transient true try var void volatile while yield "
    "clone close equals finalize forEach getClass hashCode iterator notify notifyAll spliterator tensor toString wait "
    "allOutputs call count create options scope";
constexpr std::string_view kReservedClasses =
    "Deprecated ElementType Iterable Iterator List Op OpCall OpOptions Operand Options Override Scope String "
    "SuppressWarnings Tensor Types T T1 T2 T3 T4 T5 T6 T7 T8 T9 R R1 R2 R3 R4 R5 R6 R7 R8 R9";

std::string safe_name(std::string_view name) { return Names(kReserved).claim(camel_case(name)); }
std::string package_name(std::string_view group) { return Names(kReserved).claim(snake_case(group)); }

// The compiler reads a backslash and a u as an escape, even in a comment.
std::string comment(std::string_view text) {
  return one_line(text, {{"&", "&amp;"},
                         {"<", "&lt;"},
                         {">", "&gt;"},
                         {"@", "&#64;"},
                         {"\\", "&#92;"},
                         {"*/", "*&#47;"},
                         {"{", "&#123;"},
                         {"}", "&#125;"}});
}

std::string javadoc(const Lines& lines, const std::string& indent) {
  return indent + "/**\n" + framed(lines, indent + " * ") + indent + " */\n";
}

std::string or_else(const std::string& doc, const char* usual) { return doc.empty() ? usual : comment(doc); }
std::string generics(const Lines& names) { return names.empty() ? "" : fmt::format("<{}>", join(names, ", ")); }

std::string element(const ElementType& type) {
  if (type.fixed != TENON_DTYPE_NONE) return "Types." + type_constant(type.fixed);
  return type.variable.empty() ? "?" : type.variable;
}

// The narrowest family that has them all.
std::string bound(const ElementType& type) {
  const auto all = [&](auto has) { return std::ranges::all_of(type.allowed, has); };
  if (all(sdk::is_float)) return "Types.Floating";
  if (all(sdk::is_integer)) return "Types.Integral";
  return all([](tenon_dtype dtype) { return sdk::is_float(dtype) || sdk::is_integer(dtype); }) ? "Types.Numeric"
                                                                                               : "Types.Element";
}

std::string value_type(const Setting& setting, bool is_last) {
  static const std::map<std::string, std::string> kTypes{{"int", "long"},     {"ints", "long"},   {"float", "float"},
                                                         {"floats", "float"}, {"text", "String"}, {"texts", "String"},
                                                         {"bool", "boolean"}};
  if (setting.kind == "type") return "ElementType<" + element(setting.type) + '>';
  if (setting.kind == "tensor") return "Tensor<" + (setting.required ? element(setting.type) : "?") + '>';
  return kTypes.at(setting.kind) + (!setting.kind.ends_with('s') ? "" : is_last ? "..." : "[]");
}

// One overload of `create`.
struct Factory {
  Lines variables;
  Lines parameters;
  Lines arguments;
  Lines notes;
  Lines body;
  Lines results;  // the class's type arguments

  void add(const std::string& type, const std::string& name, const std::string& doc) {
    parameters.push_back(type + ' ' + name);
    arguments.push_back(name);
    notes.push_back(fmt::format("@param {} {}", name, doc));
  }

  void add_variable(const ElementType& type) {
    variables.push_back(fmt::format("{} extends {}", type.variable, bound(type)));
    Lines names;
    for (const tenon_dtype dtype : type.allowed) names.push_back(type_name(dtype));
    notes.push_back(fmt::format("@param <{}> {}", type.variable,
                                allows_any(type) ? "any element type" : fmt::format("one of {}", join(names, ", "))));
  }
};

class OpClass {
 public:
  explicit OpClass(const ApiOp& op)
      : op_(spelled(op, camel_case, kReserved)), name_(Names(kReservedClasses).claim(pascal_case(op.home().name))) {
    for (const Operand& output : op_.outputs) {
      if (slot_of(output).empty() && (output.type.fixed == TENON_DTYPE_NONE || !output.type_from.empty()))
        slots_.push_back({slots_.empty() ? "R" : fmt::format("R{}", slots_.size()), output});
    }
  }

  const std::string& name() const { return name_; }

  std::string source() const {
    Lines variables;
    Lines doc{comment(op_.doc)};
    for (const auto& [slot, output] : slots_) {
      variables.push_back(slot + " extends Types.Element");
      doc.push_back(fmt::format("@param <{}> the element type of {}", slot, output.name));
    }
    const Operand& first = op_.outputs[0];
    std::string roles;
    std::string members = options_class();
    members += fmt::format("  private {}(OpCall call) {{\n    super(call);\n  }}\n\n", name_);
    for (const Factory& factory : factories()) members += create(factory);
    for (size_t i = 0; i < op_.outputs.size(); ++i) members += getter(i);
    if (op_.main_outputs() == 1) {
      const std::string tensor = "Tensor<" + output_element(first) + '>';
      roles =
          first.list ? " implements Iterable<" + tensor + '>' : " implements Operand<" + output_element(first) + '>';
      members +=
          first.list
              ? fmt::format("  @Override\n  public Iterator<{}> iterator() {{\n    return {}().iterator();\n  }}\n",
                            tensor, first.name)
              : fmt::format("  @Override\n  public {} tensor() {{\n    return {}();\n  }}\n", tensor, first.name);
    }
    return fmt::format(
        "import java.util.Iterator;\nimport java.util.List;\n{}\n{}public final class {}{} extends Op{} {{\n{}}}\n",
        framed({"ElementType", "Op", "OpCall", "OpOptions", "Operand", "Scope", "Tensor", "Types"}, "import tenon.",
               ";\n"),
        preamble(doc, op_.home(), ""), name_, generics(variables), roles, members);
  }

  // `type` is how the group's file names this class.
  std::string methods(const Endpoint& endpoint, const std::string& type) const {
    std::string text;
    for (Factory factory : factories()) {
      if (has_options()) factory.add(type + ".Options...", "options", "its optional attributes");
      text += fmt::format("{}  public {}{}{} {}({}) {{\n    return {}.create(scope{});\n  }}\n\n",
                          preamble(notes_of(factory), endpoint, "  "), type_parameters(factory), type,
                          generics(factory.results), safe_name(endpoint.name), join(factory.parameters, ", "), type,
                          framed(factory.arguments, ", ", ""));
    }
    return text;
  }

 private:
  static std::string type_parameters(const Factory& factory) {
    return factory.variables.empty() ? "" : generics(factory.variables) + ' ';
  }

  static std::string preamble(Lines doc, const Endpoint& endpoint, const std::string& indent) {
    if (endpoint.replacement.empty()) return javadoc(doc, indent);
    doc.push_back(
        fmt::format("@deprecated Use {{@code {}}}.", spell_endpoint(endpoint.replacement, camel_case, kReserved)));
    return javadoc(doc, indent) + indent + "@Deprecated\n";
  }

  Lines notes_of(const Factory& factory) const {
    Lines doc = factory.notes;
    doc.insert(doc.begin(), comment(op_.doc));
    doc.emplace_back("@return the op, which holds its outputs");
    return doc;
  }

  std::string slot_of(const Operand& output) const {
    for (const auto& [slot, owner] : slots_) {
      if (owner.type_from == output.type_from && element(owner.type) == element(output.type)) return slot;
    }
    return "";
  }

  std::string output_element(const Operand& output) const {
    return slot_of(output).empty() ? element(output.type) : slot_of(output);
  }

  static bool is_option(const Setting& setting) { return !setting.required && setting.kind != "type"; }
  bool has_options() const { return op_.has_more_outputs() || std::ranges::any_of(op_.settings, is_option); }

  std::string options_class() const {
    if (!has_options()) return "";
    std::string setters;
    for (const Setting& setting : op_.settings) {
      if (!is_option(setting)) continue;
      setters += javadoc({fmt::format("Sets {}. {}", setting.id, comment(setting.description())),
                          "@param " + setting.name + " its value", "@return these options"},
                         "    ");
      setters += fmt::format(
          "    public Options {0}({1} {0}) {{\n      super.put(\"{2}\", {0});\n      return this;\n    }}\n\n",
          setting.name, value_type(setting, true), setting.id);
    }
    if (op_.has_more_outputs()) {
      setters += javadoc({"Has the optional outputs computed too.", "@return these options"}, "    ");
      setters +=
          fmt::format("    public Options allOutputs() {{\n      super.wantOutputs({});\n      return this;\n    }}\n",
                      op_.outputs.size());
    }
    return fmt::format(
        "  /** Its optional attributes. */\n  public static final class Options extends OpOptions {{\n"
        "    private Options() {{}}\n\n{}  }}\n\n{}  public static Options options() {{\n    return new Options();\n  "
        "}}\n\n",
        setters, javadoc({"Starts a chain of options.", "@return options with nothing set"}, "  "));
  }

  Factory factory(size_t input_count, bool with_types) const {
    Factory made;
    for (size_t i = 0; i < input_count; ++i) {
      const Operand& input = op_.inputs[i];
      if (!input.type.variable.empty() && !op_.binds(input.type.variable, i)) made.add_variable(input.type);
      const std::string operand = "Operand<" + element(input.type) + '>';
      made.add(input.list ? "Iterable<? extends " + operand + '>' : operand, input.name,
               or_else(input.doc, input.list ? "A list of inputs." : "An input.") +
                   (input.optional && !input.list ? " May be null." : ""));
      made.body.push_back(fmt::format(".{}({})", input.list ? "inputs" : "input", input.name));
    }
    for (const Setting& setting : op_.settings) {
      if (!setting.required && !(with_types && setting.kind == "type")) continue;
      if (!setting.type.variable.empty()) made.add_variable(setting.type);
      made.add(value_type(setting, false), setting.name, or_else(setting.description(), "An attribute."));
      made.body.push_back(fmt::format(".attribute(\"{}\", {})", setting.id, setting.name));
    }
    if (op_.has_output_list()) made.add("int", "count", "How many results the list has.");
    made.body.push_back(op_.has_output_list() ? fmt::format(".outputs({} + count)", op_.outputs.size() - 1)
                                              : fmt::format(".outputs({})", op_.main_outputs()));
    for (const auto& [slot, output] : slots_)
      made.results.push_back(element(op_.type_of(output, input_count, with_types)));
    return made;
  }

  // One for each number of inputs, and again with the type attributes that have a default.
  std::vector<Factory> factories() const {
    const bool may_choose =
        std::ranges::any_of(op_.settings, [](const Setting& each) { return each.kind == "type" && !each.required; });
    std::vector<Factory> all;
    for (size_t count = op_.leading_inputs(); count <= op_.inputs.size(); ++count) {
      all.push_back(factory(count, false));
      if (may_choose) all.push_back(factory(count, true));
    }
    return all;
  }

  std::string create(Factory factory) const {
    if (has_options()) {
      factory.add("Options...", "options", "its optional attributes");
      factory.body.emplace_back(".options(options)");
    }
    factory.notes.insert(factory.notes.begin(), "@param scope where it runs or is recorded");
    return fmt::format(
        "{}  public static {}{}{} create(Scope scope{}) {{\n    return new {}{}(scope.call(\"{}\"){});\n  }}\n\n",
        javadoc(notes_of(factory), "  "), type_parameters(factory), name_, generics(factory.results),
        framed(factory.parameters, ", ", ""), name_, slots_.empty() ? "" : "<>", op_.id, join(factory.body, ""));
  }

  std::string getter(size_t index) const {
    const Operand& output = op_.outputs[index];
    const std::string tensor = "Tensor<" + output_element(output) + '>';
    const std::string doc =
        or_else(output.doc, "An output.") + (index < op_.main_outputs() ? "" : " It needs {@link Options#allOutputs}.");
    return fmt::format("{}  public {} {}() {{\n    return super.{}({});\n  }}\n\n",
                       javadoc({doc, "@return " + output.id}, "  "), output.list ? "List<" + tensor + '>' : tensor,
                       output.name, output.list ? "outputsFrom" : "outputAt", index);
  }

  ApiOp op_;
  std::string name_;
  std::vector<std::pair<std::string, Operand>> slots_;  // each type parameter, and the first output that has it
};

class Writer {
 public:
  explicit Writer(const Style& style) : style_(style) {}

  // False if it has no visible op.
  bool add_group(const std::string& group, const std::vector<Entry>& entries) {
    Names simple_names(std::string(kReservedClasses) + ' ' + pascal_case(group) + "Ops");
    std::map<std::string, std::string> imports;
    std::string methods;
    for (const Entry& entry : entries) {
      const OpClass op(*entry.op);
      const std::string package = style_.java_package + '.' + package_name(entry.op->home().group);
      if (entry.is_home()) add(package, op.name(), op.source());
      if (!entry.is_visible()) continue;
      const std::string whole = package + '.' + op.name();
      if (!imports.contains(whole)) imports[whole] = simple_names.claim(op.name()) == op.name() ? op.name() : whole;
      methods += op.methods(*entry.endpoint, imports[whole]);
    }
    if (methods.empty()) return false;
    Lines imported{"tenon.ElementType", "tenon.Operand", "tenon.Scope", "tenon.Tensor", "tenon.Types"};
    for (const auto& [whole, used] : imports) {
      if (whole != used) imported.push_back(whole);
    }
    add(style_.java_package, pascal_case(group) + "Ops",
        fmt::format(R"({0}
/** The ops of the group {1}. */
@SuppressWarnings("deprecation")
public final class {2}Ops {{
  private final Scope scope;

  {2}Ops(Scope scope) {{
    this.scope = scope;
  }}

{3}}}
)",
                    framed(imported, "import ", ";\n"), group, pascal_case(group), methods));
    return true;
  }

  void add_facade(const Lines& groups) {
    std::string fields;
    std::string starts;
    for (const std::string& group : groups) {
      fields += fmt::format("  /** The group {}. */\n  public final {}Ops {};\n\n", group, pascal_case(group),
                            safe_name(group));
      starts += fmt::format("    this.{} = new {}Ops(scope);\n", safe_name(group), pascal_case(group));
    }
    add(style_.java_package, "Ops",
        fmt::format(R"(import tenon.Scope;

/** The visible ops, by group, in one scope. */
public final class Ops {{
  /** Where they run or are recorded. */
  public final Scope scope;

{}  /**
   * Makes the facade.
   * @param scope where its ops run or are recorded
   */
  public Ops(Scope scope) {{
    this.scope = scope;
{}  }}
}}
)",
                    fields, starts));
  }

  Files take_files() { return std::move(files_); }

 private:
  void add(const std::string& package, const std::string& name, const std::string& body) {
    std::string text;
    for (const std::string& line : notice(style_)) text += "// " + one_line(line, {{"\\u", "\\ u"}}) + '\n';
    files_[core::join(core::split(package, '.'), "/") + '/' + name + ".java"] =
        fmt::format("{}package {};\n\n{}", text, package, body);
  }

  const Style& style_;
  Files files_;
};

}  // namespace

Files write_java(const Groups& groups, const Style& style) {
  Writer writer(style);
  Lines visible;
  for (const auto& [group, entries] : groups) {
    if (writer.add_group(group, entries)) visible.push_back(group);
  }
  writer.add_facade(visible);
  return writer.take_files();
}

}  // namespace tenon::opgen
