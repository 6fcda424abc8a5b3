// Ops that change the element type.
#include "elementwise.hpp"
#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/complex.hpp"
#include "tenon/sdk/numbers.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

template <class From, class To>
void convert_range(const void* x, void* y, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; ++i) static_cast<To*>(y)[i] = sdk::convert<To>(static_cast<const From*>(x)[i]);
}

// The shortest that reads back as the same number.
std::string text_of_number(tenon_dtype dtype, const void* data, size_t index) {
  if (dtype == TENON_U64) return sdk::concat(sdk::load<uint64_t>(data, index));
  if (!sdk::is_float(dtype)) return sdk::concat(sdk::load_as<int64_t>(dtype, data, index));
  const auto real = sdk::load_as<double>(dtype, data, index);
  if (!std::isfinite(real)) return std::isnan(real) ? "NaN" : real > 0 ? "INF" : "-INF";
  return dtype == TENON_F64 ? sdk::concat(real) : sdk::concat(static_cast<float>(real));
}

// Whole numbers keep all their bits.
void store_number(std::string_view text, tenon_dtype dtype, void* data, size_t index) {
  const auto read = [&](auto zero) {
    const auto number = sdk::parse_number<decltype(zero)>(text.substr(text.starts_with('+') ? 1 : 0));
    if (number) sdk::store_as(dtype, data, index, *number);
    return number.has_value();
  };
  if (!(!sdk::is_float(dtype) && (read(int64_t{}) || read(uint64_t{}))) && !read(double{}))
    sdk::invalid("element ", index, " is \"", text.substr(0, 40), "\"; expected a number");
}

void cast_slowly(const Frame& frame, NodeView node, Slot x, Slot y) {
  const bool saturates = node.integer("saturate") != 0;
  const std::string_view rounding = node.text("round_mode");
  auto check = frame.cancel_check();
  for (size_t i = 0, count = static_cast<size_t>(frame.count(x)); i < count; ++i) {
    check();
    if (x.dtype == TENON_STRING) {
      store_number(sdk::text_of(frame.data<tenon_string>(x)[i]), y.dtype, frame.data(y), i);
    } else if (y.dtype == TENON_STRING) {
      frame.data<tenon_string>(y)[i] = frame.make_string(text_of_number(x.dtype, frame.data(x), i));
    } else if (const auto number = sdk::load_as<double>(x.dtype, frame.data(x), i); sdk::is_small(y.dtype)) {
      const uint8_t code = sdk::encode_small(y.dtype, number, saturates, rounding);
      // ONNX's tests want 0 of a real that an integer of a few bits can't hold.
      const bool is_lost =
          sdk::is_float(x.dtype) && sdk::is_integer(y.dtype) && sdk::decode_small(y.dtype, code) != std::trunc(number);
      frame.data<uint8_t>(y)[i] = is_lost ? 0 : code;
    } else if (sdk::is_float(x.dtype)) {
      sdk::store_as(y.dtype, frame.data(y), i, number);
    } else {
      sdk::store_as(y.dtype, frame.data(y), i, sdk::convert<int64_t>(number));
    }
  }
}

void build_bit_cast(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=](const Frame& frame) { copy(frame, frame.view(x), frame.view(y)); });
}

std::string check_cast(GraphView graph, NodeView node) {
  const tenon_dtype from = graph.dtype(node.input(0));
  const tenon_dtype to = graph.dtype(node.output());
  return from != to && (sdk::is_complex(from) || sdk::is_complex(to)) ? "complex numbers can't be cast" : "";
}

void build_cast(Builder& builder, NodeView node) {
  if (builder.graph().dtype(node.input(0)) == builder.graph().dtype(node.output()))
    return build_bit_cast(builder, node);
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output(), x.layout);
  const auto is_plain = [](tenon_dtype dtype) { return dtype != TENON_STRING && !sdk::is_small(dtype); };
  if (!is_plain(x.dtype) || !is_plain(y.dtype))
    return builder.add_step([=](const Frame& frame) { cast_slowly(frame, node, x, y); });
  if ((x.dtype == TENON_U8 || x.dtype == TENON_I8) && y.dtype == TENON_F32) {
    return builder.add_step([=](const Frame& frame) {
      dequantize(frame, frame.data<uint8_t>(x), {.is_signed = x.dtype == TENON_I8}, frame.data<float>(y),
                 frame.count(x));
    });
  }
  if ((sdk::is_half(x.dtype) && y.dtype == TENON_F32) || (x.dtype == TENON_F32 && sdk::is_half(y.dtype))) {
    return builder.add_step([=](const Frame& frame) {
      const bool is_bf16 = x.dtype == TENON_BF16 || y.dtype == TENON_BF16;
      frame.parallel_for(frame.count(x), 0.5, [&](int64_t begin, int64_t end, int64_t) {
        if (y.dtype == TENON_F32)
          return frame.kernels().widen(frame.data(x) + 2 * begin, is_bf16, frame.data<float>(y) + begin, end - begin);
        frame.kernels().narrow(frame.data<float>(x) + begin, is_bf16, frame.data(y) + 2 * begin, end - begin);
      });
    });
  }
  const auto convert = sdk::visit_dtype(x.dtype, [&]<class From>(From) {
    return sdk::visit_dtype(y.dtype, []<class To>(To) { return &convert_range<From, To>; });
  });
  builder.add_step([=](const Frame& frame) {
    frame.parallel_for(frame.count(x), 2,
                       [&](int64_t begin, int64_t end, int64_t) { convert(frame.data(x), frame.data(y), begin, end); });
  });
}

View part_of(const View& numbers, bool imaginary) {
  const tenon_dtype dtype = sdk::part_dtype(numbers.dtype);
  const sdk::ComplexPart part = sdk::complex_part(0, numbers.strides, imaginary);
  return {numbers.data + part.offset * static_cast<int64_t>(sdk::dtype_size(dtype)), dtype, numbers.dims, part.strides};
}

void build_part(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step(
      [=](const Frame& frame) { copy(frame, part_of(frame.view(x), node.op() == "Imag"), frame.view(y)); });
}

void build_complex(Builder& builder, NodeView node) {
  const std::array parts{builder.read_as_is(node.input(0)), builder.read_as_is(node.input(1))};
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    for (size_t i = 0; i < parts.size(); ++i)
      copy(frame, frame.view(parts[i]).broadcast_to(frame.dims(y)), part_of(frame.view(y), i == 1));
  });
}

}  // namespace

void add_conversion_ops(OpTable& table) {
  table["Cast"] = {25, check_cast, build_cast};
  table["BitCast"] = {26, any_type, build_bit_cast};
  table["tenon.Real"] = table["tenon.Imag"] = {1, any_type, build_part};
  table["tenon.Complex"] = {1, any_type, build_complex};
}

}  // namespace tenon::cpu
