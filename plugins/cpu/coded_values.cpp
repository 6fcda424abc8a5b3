#include "coded_values.hpp"

#include <numeric>

#include "builder.hpp"
#include "elementwise.hpp"
#include "patterns.hpp"
#include "strided.hpp"

namespace tenon::cpu {
namespace {

ByteTable identity() {
  ByteTable table{};
  std::iota(table.begin(), table.end(), 0);
  return table;
}

Levels levels_of(const Kernels& kernels, const Quantization& how) {
  Levels levels{};
  kernels.dequantize(identity().data(), how, levels.data(), 256);
  return levels;
}

ByteTable codes_of(const Kernels& kernels, const Levels& levels, const Quantization& how) {
  ByteTable table{};
  kernels.quantize(levels.data(), how, table.data(), 256);
  return table;
}

}  // namespace

std::optional<Quantization> fixed_quantization(GraphView graph, NodeView node) {
  const bool quantizes = node.full_op() == "QuantizeLinear";
  if (!quantizes && node.full_op() != "DequantizeLinear") return std::nullopt;
  const tenon_dtype bytes = graph.dtype(quantizes ? node.output() : node.input(0));
  const auto is_fixed = [&](ValueId value) { return graph.is_constant(value) && is_single(graph, value); };
  const ValueId zero = node.input(2);
  if (!is_byte(bytes) || graph.dtype(quantizes ? node.input(0) : node.output()) != TENON_F32 ||
      !is_fixed(node.input(1)) || (zero != kNoValue && !is_fixed(zero))) {
    return std::nullopt;
  }
  // Within these limits, each code comes back from its level.
  const auto scale = graph.constant_at<float>(node.input(1));
  if (!(scale > 1e-30F && scale < 1e30F)) return std::nullopt;
  return Quantization{scale, zero != kNoValue ? graph.constant_at<int32_t>(zero) : 0, bytes == TENON_I8, true};
}

const Coded* CodedValues::find(ValueId value) const {
  const auto found = values_.find(value);
  return found != values_.end() ? &found->second : nullptr;
}

const Coded& CodedValues::of_bytes(ValueId value) {
  if (const Coded* known = find(value)) return *known;
  Slot bytes = builder_.source(value);
  const Quantization as_stored{.is_signed = bytes.dtype == TENON_I8};
  const Coded coded{value, levels_of(builder_.context().kernels(), as_stored), whole_numbers(bytes.dtype)};
  bytes.dtype = TENON_U8;
  origins_[value] = bytes;
  return values_[value] = coded;
}

void CodedValues::define(ValueId value, const Coded& coded) {
  values_[value] = coded;
  builder_.set_layout(value, origins_.at(coded.origin).layout);
}

void CodedValues::adopt(Slot codes, const Quantization& how) {
  origins_[codes.value] = codes;
  define(codes.value, {codes.value, levels_of(builder_.context().kernels(), how), how});
}

Slot CodedValues::read(ValueId value, Layout layout, const Quantization& how) {
  return builder_.use(look_up(value, codes_of(builder_.context().kernels(), values_.at(value).levels, how), layout));
}

Slot CodedValues::write(ValueId value, Layout layout, const Quantization& how) {
  const Slot codes = builder_.write_apart(value, TENON_U8, layout);
  adopt(codes, how);
  return codes;
}

// The origin's codes, through a table.
Slot CodedValues::look_up(ValueId value, const ByteTable& table, Layout layout) {
  const Slot origin = origins_.at(values_.at(value).origin);
  Slot& found = looked_up_[{origin.value, layout, table}];
  if (!found && layout != origin.layout) {
    found = builder_.derive(look_up(value, table, origin.layout), TENON_U8, layout, copy_slot);
  } else if (!found && table == identity()) {
    found = origin;
  } else if (!found) {
    found = builder_.derive(origin, TENON_U8, layout, [table](const Frame& frame, Slot x, Slot y) {
      Loop(Dims{frame.count(x)}, {Dims{1}}).for_all(frame, 0.4, [&](const Offsets& at, int64_t count) {
        frame.kernels().look_up(table, frame.data<uint8_t>(x) + at[0], frame.data<uint8_t>(y) + at[0], count);
      });
    });
  }
  return {value, TENON_U8, layout, found.storage};
}

Slot CodedValues::decode(ValueId value) {
  const Coded& coded = values_.at(value);
  const Kernels& kernels = builder_.context().kernels();
  const Layout layout = builder_.layout_of(value);
  const tenon_dtype dtype = builder_.graph().dtype(value);
  if (dtype != TENON_F32) {
    Slot bytes = look_up(value, codes_of(kernels, coded.levels, {.is_signed = dtype == TENON_I8}), layout);
    bytes.dtype = dtype;
    return bytes;
  }
  if (coded.how) {
    return builder_.derive(look_up(value, codes_of(kernels, coded.levels, *coded.how), layout), dtype, layout,
                           [how = *coded.how](const Frame& frame, Slot x, Slot y) {
                             dequantize(frame, frame.data<uint8_t>(x), how, frame.data<float>(y), frame.count(x));
                           });
  }
  return builder_.derive(
      look_up(value, identity(), layout), dtype, layout, [levels = coded.levels](const Frame& frame, Slot x, Slot y) {
        Loop(Dims{frame.count(x)}, {Dims{1}}).for_all(frame, 1, [&](const Offsets& at, int64_t count) {
          const uint8_t* codes = frame.data<uint8_t>(x) + at[0];
          std::transform(codes, codes + count, frame.data<float>(y) + at[0],
                         [&](uint8_t code) { return levels[code]; });
        });
      });
}

}  // namespace tenon::cpu
