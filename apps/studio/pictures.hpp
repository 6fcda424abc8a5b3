// Between images and tensors.
#pragma once

#include <QtGui>
#include <tenon/tenon.hpp>

namespace tenon::studio {

// What a model expects a pixel's values to be.
enum class Scaling { kZeroToOne, kImageNet, kMinusOneToOne, kBytes };

// Reads an image, a .npy or a .pb file as that input. An image is stretched to the sizes that the model fixes.
Tensor read_input(const QString& file, const tenon_port& port, Scaling scaling);

// Nothing for a type that isn't a plain number.
std::vector<double> numbers_in(const Tensor& tensor, size_t first, size_t count);

// One item of a batch, or a null image if the tensor doesn't look like images. Values outside the usual ranges are
// stretched.
QImage picture_of(const Tensor& tensor, int64_t item);

// "f32[1,3,?,?]"
QString type_text(tenon_dtype dtype, std::span<const int64_t> dims);

}  // namespace tenon::studio
