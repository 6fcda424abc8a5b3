#include "graph/shape_expression.hpp"

#include "base/text.hpp"

namespace tenon::core {
namespace {

using Kind = ShapeExpression::Kind;

constexpr size_t kLongestText = 1000;  // which bounds the depth too

class Parser {
 public:
  Parser(std::string_view text, const OpDefinition& op) : rest_(trim(text)), op_(op) {
    if (text.size() > kLongestText) invalid("it is longer than ", kLongestText, " characters");
  }

  ShapeExpression list() {
    ShapeExpression all;
    if (rest_.empty() || rest_[0] == ')') return all;
    do {
      all.parts.push_back(sum());
    } while (take(","));
    return all;
  }

  ShapeExpression condition() {
    ShapeExpression left = list();
    for (const char* sign : {"==", "<=", ">=", "<", ">"}) {
      if (take(sign)) return {Kind::kCall, 0, sign, {std::move(left), list()}};
    }
    reject("==, <=, >=, < or >");
  }

  ShapeExpression ending(ShapeExpression whole) const {
    if (!rest_.empty()) reject("the end");
    return whole;
  }

 private:
  [[noreturn]] void reject(std::string_view expected) const {
    invalid("expected ", expected, ", got ", rest_.empty() ? "the end" : quote(rest_));
  }

  bool take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_ = trim(rest_.substr(sign.size()));
    return true;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) reject(sign);
  }

  std::string word() {
    size_t length = 0;
    while (length < rest_.size() && is_identifier(concat('_', rest_[length]))) ++length;
    if (length == 0) reject("a name or a number");
    std::string text(rest_.substr(0, length));
    take(text);
    return text;
  }

  ShapeExpression chain(std::string_view signs, ShapeExpression (Parser::*operand)()) {
    ShapeExpression left = (this->*operand)();
    while (!rest_.empty() && signs.find(rest_[0]) != std::string_view::npos) {
      const std::string sign(1, rest_[0]);
      take(sign);
      left = {Kind::kCall, 0, sign, {std::move(left), (this->*operand)()}};
    }
    return left;
  }

  ShapeExpression sum() { return chain("+-", &Parser::product); }
  ShapeExpression product() { return chain("*/%", &Parser::factor); }

  ShapeExpression factor() {
    if (take("-")) return {Kind::kCall, 0, "-", {{Kind::kNumber}, factor()}};
    ShapeExpression whole = primary();
    while (take("[")) {
      ShapeExpression part{
          Kind::kIndex, 0, "", {std::move(whole), rest_.starts_with(':') ? ShapeExpression{Kind::kNumber} : sum()}};
      if (take(":")) {
        part.kind = Kind::kSlice;
        part.parts.push_back(rest_.starts_with(']') ? ShapeExpression{Kind::kNumber, INT64_MAX} : sum());
      }
      expect("]");
      whole = std::move(part);
    }
    return whole;
  }

  ShapeExpression primary() {
    if (take("(")) {
      ShapeExpression inner = list();
      expect(")");
      return inner;
    }
    if (take("?")) {
      if (!op_.dynamic) invalid("only a dynamic op may leave a size open");
      return {Kind::kNumber, kUnknownElement};
    }
    const std::string name = word();
    if (const std::optional<int64_t> number = parse_integer(name)) return {Kind::kNumber, *number};
    return take("(") ? call(name) : named(name);
  }

  ShapeExpression named(const std::string& name) const {
    std::vector<std::string> known;
    for (const ArgumentDefinition& input : op_.inputs) {
      if (input.name == name) return {Kind::kShape, std::ssize(known)};
      known.push_back(input.name);
    }
    for (const AttributeDefinition& attribute : op_.attributes) {
      if (!attribute.type.starts_with("int")) continue;
      if (attribute.name == name) return {Kind::kAttribute, 0, name};
      known.push_back(attribute.name);
    }
    invalid(quote(name), " is no input, and no attribute of integers", suggest(name, known));
  }

  ShapeExpression call(const std::string& name) {
    const std::vector<std::string> functions{"rank", "product", "value", "broadcast", "min", "max"};
    const auto position = std::ranges::find(functions, name) - functions.begin();
    if (position == std::ssize(functions)) invalid("there is no function ", quote(name), suggest(name, functions));
    ShapeExpression result{Kind::kCall, 0, name, list().parts};
    expect(")");
    const size_t wanted = position < 3 ? 1 : 2;
    if (result.parts.size() != wanted) invalid(name, " takes ", wanted == 1 ? "one argument" : "two arguments");
    if (name != "value") return result;
    const ShapeExpression& input = result.parts[0];
    if (input.kind != Kind::kShape || !op_.inputs[static_cast<size_t>(input.number)].at_bind)
      invalid("value takes an input that is marked at_bind");
    return {Kind::kContents, input.number};
  }

  std::string_view rest_;
  const OpDefinition& op_;
};

Dims replaced(Dims numbers, int64_t from, int64_t to) {
  std::ranges::replace(numbers, from, to);
  return numbers;
}

int64_t combined(std::string_view sign, int64_t a, int64_t b) {
  if (a == kUnknownElement || b == kUnknownElement) return kUnknownElement;
  if (sign == "min") return std::min(a, b);
  if (sign == "max") return std::max(a, b);
  if (sign == "==") return a == b ? 1 : 0;
  if (sign[0] == '<' || sign[0] == '>') return (a == b ? sign.size() == 2 : (a < b) == (sign[0] == '<')) ? 1 : 0;
  const auto is_large = [](double number) { return std::abs(number) > static_cast<double>(sdk::kMaxElements); };
  const auto [x, y] = std::pair(static_cast<double>(a), static_cast<double>(b));
  if (is_large(x) || is_large(y) || (sign == "*" && is_large(x * y))) invalid("a size is too large");
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (b == 0) invalid("a size is divided by zero");
  const int64_t quotient = a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  return sign == "/" ? quotient : a - quotient * b;
}

Dims called(std::string_view name, const Dims& a, const Dims& b) {
  if (name == "rank") return {std::ssize(a)};
  if (name == "product") {
    int64_t total = 1;
    for (const int64_t each : a) total = combined("*", total, each);
    return {total};
  }
  if (name == "broadcast") {
    const auto as_shape = [](const Dims& list) { return replaced(list, kUnknownElement, kUnknown); };
    return replaced(sdk::broadcast_shape(as_shape(a), as_shape(b)), kUnknown, kUnknownElement);
  }
  if (name == "==" && a.size() != b.size()) return {0};
  if (a.size() != b.size() && a.size() != 1 && b.size() != 1)
    invalid("lists of ", a.size(), " and ", b.size(), " sizes can't be combined");
  Dims result(a.size() == 1 ? b.size() : a.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = combined(name, a[i % a.size()], b[i % b.size()]);
  return result;
}

int64_t single(const Dims& list) {
  if (list.size() != 1) invalid("an index is a list of ", list.size(), " numbers");
  if (list[0] == kUnknownElement) throw NotKnownYet();
  return list[0];
}

}  // namespace

ShapeExpression ShapeExpression::parse_shape(std::string_view text, const OpDefinition& op) {
  Parser parser(text, op);
  return parser.ending(parser.list());
}

ShapeExpression ShapeExpression::parse_condition(std::string_view text, const OpDefinition& op) {
  Parser parser(text, op);
  return parser.ending(parser.condition());
}

Dims ShapeExpression::evaluate(const ShapeContext& context) const {
  const auto input = static_cast<size_t>(number);
  const auto part = [&](size_t index) { return index < parts.size() ? parts[index].evaluate(context) : Dims(); };
  switch (kind) {
    case Kind::kNumber: return {number};
    case Kind::kShape: return context.has(input) ? replaced(context.dims(input), kUnknown, kUnknownElement) : Dims();
    case Kind::kContents: return context.partial(input);
    case Kind::kAttribute: return context.node().has(name) ? context.node().find(name)->integers : Dims();
    case Kind::kCall: return called(name, part(0), part(1));
    case Kind::kIndex: {
      const Dims list = part(0);
      return {list[sdk::normalize_axis(single(part(1)), list.size())]};
    }
    case Kind::kSlice: {
      const Dims list = part(0);
      const auto place = [&](size_t index) {
        const int64_t at = single(part(index));
        return static_cast<size_t>(std::clamp<int64_t>(at < 0 ? at + std::ssize(list) : at, 0, std::ssize(list)));
      };
      return DimsView(list).first(std::max(place(1), place(2))).subspan(place(1));
    }
    case Kind::kList: break;
  }
  Dims all;
  for (size_t i = 0; i < parts.size(); ++i) all.append(part(i));
  return all;
}

}  // namespace tenon::core
