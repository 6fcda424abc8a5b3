// Convolutions and pools, in terms of one another, or of gathers and a matrix product.
#include <utility>

#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

using sdk::Window;
using sdk::WindowAxis;

Dims each_of(const Window& window, int64_t WindowAxis::*field) {
  Dims all;
  for (const WindowAxis& axis : window) all.push_back(axis.*field);
  return all;
}

// `count` axes, every other one from `first` on.
Dims alternate(int64_t first, size_t count) {
  Dims axes;
  while (axes.size() < count) axes.push_back(first + 2 * std::ssize(axes));
  return axes;
}

Dims joined(std::initializer_list<Dims> parts) {
  Dims all;
  for (const Dims& part : parts) all.append(part);
  return all;
}

// [batch, channels, taps, windows], with zeros for padding.
Term unfolded(Term x, const Window& window) {
  for (size_t i = window.size(); i-- > 0;) {
    const WindowAxis& axis = window[i];
    const int64_t reach = std::max<int64_t>((axis.output - 1) * axis.stride + axis.extent(), 0);
    const Term sources = x.rewriter().table(TENON_I64, {axis.kernel, axis.output}, [&](int64_t at) {
      return real_of(at / axis.output * axis.dilation + at % axis.output * axis.stride);
    });
    const auto along = static_cast<int64_t>(i + 2);
    x = x.padded(along, axis.pad_before, std::max<int64_t>(reach - axis.pad_before - axis.input, 0))
            .gathered(along, sources);
  }
  return x.transposed(joined({{0, 1}, alternate(2, window.size()), alternate(3, window.size())}))
      .reshaped({x.dim(0), x.dim(1), sdk::element_count(each_of(window, &WindowAxis::kernel)),
                 sdk::element_count(each_of(window, &WindowAxis::output))});
}

Term window_sums(const Term& x, const Window& window) {
  return unfolded(x, window)
      .folded("ReduceSum", {2})
      .reshaped({x.dim(0), x.dim(1), each_of(window, &WindowAxis::output)});
}

int64_t group_count(const Rewriter& r, int64_t channels, const char* name = "group") {
  const int64_t groups = r.integer(name);
  if (groups < 1 || channels % groups != 0) invalid(channels, " channels can't be split into ", groups, " groups");
  return groups;
}

// `columns` is as unfolded() gives them.
Term filtered(Rewriter& r, const Term& columns, const Window& window, const Term& bias) {
  const Term filters = r.input(1);
  const int64_t groups = group_count(r, filters.size(0));
  const Term y = product(filters.reshaped({groups, filters.size(0) / groups, filters.count(1)}),
                         columns.reshaped({r.input(0).dim(0), groups, filters.count(1), columns.dim(-1)}))
                     .reshaped({r.input(0).dim(0), filters.dim(0), each_of(window, &WindowAxis::output)});
  return bias ? y + per_channel(bias, y) : y;
}

// Conv's filters for ConvTranspose. The results that lie at the same place within a stride share their taps, so each
// such phase becomes a filter of its own, and no zeros need to go between the input's elements.
Term phase_filters(Rewriter& r, const Window& window) {
  Term filters = r.input(1);
  const int64_t groups = group_count(r, filters.size(0));
  const Dims channels{groups, filters.size(0) / groups, filters.size(1)};
  Dims taps(window.size());
  filters = filters.reshaped({channels, filters.sizes(2)});
  for (size_t i = window.size(); i-- > 0;) {
    const WindowAxis& axis = window[i];
    const int64_t count = taps[i] = sdk::ceil_div(axis.extent(), axis.stride);
    const Term sources = r.table(TENON_I64, {axis.stride, count}, [&](int64_t at) {
      const int64_t offset = at / count + (count - 1 - at % count) * axis.stride;
      return real_of(offset < axis.extent() && offset % axis.dilation == 0 ? offset / axis.dilation : axis.kernel);
    });
    filters = filters.padded(static_cast<int64_t>(i + 3), 0, 1).gathered(static_cast<int64_t>(i + 3), sources);
  }
  const int64_t phases = sdk::element_count(each_of(window, &WindowAxis::stride));
  return filters.transposed(joined({{0, 2}, alternate(3, window.size()), {1}, alternate(4, window.size())}))
      .reshaped({sdk::element_count(Dims{groups, channels[2], phases}), channels[1], taps});
}

// A node with the original's strides, dilations and pads.
Window plain_window(const Rewriter& r, DimsView input, DimsView kernel) {
  Node node = r.node();
  node.attributes.push_back(Attribute::of_text("auto_pad", "NOTSET"));
  return sdk::sliding_window(node, input, kernel);
}

Term powered(const Term& x, double exponent) { return exponent == 1 ? x : apply("Pow", x, exponent); }

double norm_order(const Rewriter& r) {
  if (r.integer("p") < 1) invalid("p is ", r.integer("p"), "; expected at least 1");
  return real_of(r.integer("p"));
}

// Unfolding takes much memory, so a device that declines the usual type had better pass the node on.
void require_f64(Rewriter& r) {
  if (r.input(0).dtype() != TENON_F64) unsupported("only f64 is lowered");
}

}  // namespace

void conv(Rewriter& r) {
  require_f64(r);
  const Window window = sdk::sliding_window(r.node(), r.input(0).sizes(2), r.input(1).sizes(2));
  r.result(filtered(r, unfolded(r.input(0), window), window, r.input(2)));
}

void conv_transpose(Rewriter& r) {
  const Term x = r.input(0);
  const Dims kernel = r.input(1).sizes(2);
  const size_t rank = kernel.size();
  const Window window =
      sdk::transposed_window(r.node(), r.node().has("output_shape") ? x.sizes(2) : Dims(rank, kUnknown), kernel);
  const Term filters = phase_filters(r, window);
  Dims margins = filters.sizes(2);
  for (int64_t& margin : margins) --margin;
  const Dims strides = each_of(window, &WindowAxis::stride);
  const int64_t channels = filters.size(0) / sdk::element_count(strides);
  Dims order{0, 1};
  Dims pads(2 * rank);
  for (size_t i = 0; i < rank; ++i) {
    order.append(Dims{static_cast<int64_t>(2 + rank + i), static_cast<int64_t>(2 + i)});
    pads[i] = -window[i].pad_before;
    pads[rank + i] = window[i].extent() - (margins[i] + 1) * strides[i] - window[i].pad_after;
  }
  // The convolution adds the bias, unless some of the result lies beyond its reach.
  const bool has_border = std::ranges::any_of(pads, [](int64_t pad) { return pad > 0; });
  const Term bias =
      r.input(2) && !has_border
          ? r.op("Tile", {r.input(2).reshaped({-1, 1}), r.list({1, sdk::element_count(strides)})}).reshaped({-1})
          : Term();
  const Term phases = r.op(
      "Conv", {x, filters, bias},
      {Attribute::of_integer("group", r.integer("group")), Attribute::of_integers("pads", joined({margins, margins}))});
  const Term whole = phases.reshaped({x.dim(0), channels, strides, phases.dims(2)})
                         .transposed(order)
                         .reshaped({x.dim(0), channels, phases.dims(2) * r.list({strides})});
  const Term cropped = std::ranges::count(pads, 0) == std::ssize(pads)
                           ? whole
                           : r.op("Pad", {whole, r.list({pads}), {}, r.list({counting(2, 2 + std::ssize(kernel))})});
  r.result(r.input(2) && has_border ? cropped + per_channel(r.input(2), cropped) : cropped);
}

void deform_conv(Rewriter& r) {
  const Term x = r.input(0);
  const Window window = sdk::sliding_window(r.node(), x.sizes(2), r.input(1).sizes(2));
  const int64_t groups = group_count(r, x.size(1), "offset_group");
  const Dims kernel = each_of(window, &WindowAxis::kernel);
  const Dims output = each_of(window, &WindowAxis::output);
  const Dims grid{sdk::element_count(kernel), sdk::element_count(output)};
  const Term images = x.dim(0) * real_of(groups);
  const Term offsets = r.input(2).reshaped({images, grid[0], std::ssize(window), grid[1]});
  Terms places;
  for (size_t i = 0; i < window.size(); ++i) {
    const WindowAxis& axis = window[i];
    const int64_t tap_step = sdk::dense_strides(kernel)[i];
    const int64_t window_step = sdk::dense_strides(output)[i];
    places.push_back(offsets.at(2, static_cast<int64_t>(i)) + r.table(x.dtype(), grid, [&](int64_t at) {
      return real_of(at / grid[1] / tap_step % axis.kernel * axis.dilation +
                     at % grid[1] / window_step % axis.output * axis.stride - axis.pad_before);
    }));
  }
  Term columns =
      sample(x.reshaped({images, x.size(1) / groups, x.sizes(2)}), r.range(images).unsqueezed({1, 2}), places, {});
  if (r.input(4)) columns = columns * r.input(4).reshaped({images, grid, 1});
  r.result(filtered(r, columns.moved(3, 1), window, r.input(3)));
}

void fused_conv(Rewriter& r) {
  const Term y = plus(r.op("Conv", {r.input(0), r.input(1), r.input(2)}, r.attributes_for("Conv")), r.input(3));
  r.result(activated(y, r.node().has("activation") ? r.text("activation") : "", r.node().reals("activation_params")));
}

void channels_last_conv(Rewriter& r) {
  r.result(
      r.op("Conv", {r.input(0).moved(-1, 1), r.input(1).moved(-1, 1), r.input(2)}, r.node().attributes).moved(1, -1));
}

// A ConvTranspose whose filters each have one tap.
void col2im(Rewriter& r) {
  const Term x = r.input(0).of_rank(3);
  const Dims image = r.input(1).integers();
  const Dims block = r.input(2).integers();
  if (sdk::element_count(image) == kUnknown || sdk::element_count(block) == kUnknown) invalid("a size is negative");
  const Window window = plain_window(r, image, block);
  const int64_t taps = sdk::element_count(block);
  Dims left_over;
  for (const WindowAxis& axis : window)
    left_over.push_back((axis.input + axis.pad_before + axis.pad_after - axis.extent()) % axis.stride);
  Attributes attributes = r.node().attributes;
  attributes.push_back(Attribute::of_integers("output_padding", left_over));
  const Term filters =
      r.table(real_type(x), joined({{taps, 1}, block}), [&](int64_t at) { return at / taps == at % taps; });
  const Term channels = x.dim(1) / real_of(taps);
  const Term columns = x.cast(real_type(x)).reshaped({x.dim(0) * channels, taps, each_of(window, &WindowAxis::output)});
  r.result(columns.with("ConvTranspose", filters, attributes).reshaped({x.dim(0), channels, image}));
}

void average_pool(Rewriter& r) {
  require_f64(r);
  const Window window = sdk::sliding_window(r.node(), r.input(0).sizes(2), r.node().integers("kernel_shape"));
  Window counted = window;
  for (WindowAxis& axis : counted) {
    if (r.flag("count_include_pad")) axis.input += std::exchange(axis.pad_before, 0) + axis.pad_after;
  }
  const Term ones = r.filled({1, 1, each_of(counted, &WindowAxis::input)}, TENON_F64, 1);
  r.result(window_sums(r.input(0), window) / window_sums(ones, counted));
}

void lp_pool(Rewriter& r) {
  const Term powers = powered(r.input(0).op("Abs"), norm_order(r));
  const DimsView kernel = r.node().integers("kernel_shape");
  Attributes attributes = r.attributes_for("AveragePool");
  attributes.push_back(Attribute::of_integer("count_include_pad", 1));
  // A window that hangs over the end has fewer taps to its mean.
  const Term sums = r.flag("ceil_mode") ? window_sums(powers, sdk::sliding_window(r.node(), powers.sizes(2), kernel))
                                        : powers.op("AveragePool", attributes) * real_of(sdk::element_count(kernel));
  r.result(powered(sums, 1 / norm_order(r)));
}

void max_unpool(Rewriter& r) {
  const Term x = r.input(0);
  const DimsView kernel = r.node().integers("kernel_shape");
  Sizes sizes{x.dim(0), x.dim(1)};
  for (const WindowAxis& axis : plain_window(r, Dims(kernel.size(), kUnknown), kernel))
    sizes.emplace_back((x.dim(std::ssize(sizes)) - 1) * real_of(axis.stride) +
                       real_of(axis.kernel - axis.pad_before - axis.pad_after));
  // The indices count in the shape of the result.
  if (r.input(2)) sizes = {r.input(2).reshaped({std::ssize(sizes)})};
  const Term zeros = r.filled({r.list(sizes).folded("ReduceProd", {0})}, x.dtype(), 0);
  r.result(r.op("ScatterElements", {zeros, r.input(1).reshaped({-1}), x.reshaped({-1})}).reshaped(sizes));
}

void global_average_pool(Rewriter& r) { r.result(r.input(0).folded("ReduceMean", {trailing_axes(r.input(0), 2)})); }

void global_max_pool(Rewriter& r) { r.result(r.input(0).folded("ReduceMax", {trailing_axes(r.input(0), 2)})); }

void global_lp_pool(Rewriter& r) {
  const Term powers = powered(r.input(0).op("Abs"), norm_order(r));
  r.result(powered(powers.folded("ReduceSum", {trailing_axes(powers, 2)}), 1 / norm_order(r)));
}

}  // namespace tenon::core::lowerings
