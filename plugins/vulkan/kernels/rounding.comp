// The rounding of gpu_common/kernels/rounding.h. An infinity or a NaN spoils its block's scale, and so its row's sums.

void main() {
  const int row = THREAD_ID / p.block_count;
  const int block = THREAD_ID - row * p.block_count;
  if (row >= p.row_count) return;
  vec4 reals[8];
  ivec4 sizes = ivec4(0);
  EACH(i, 8) {
    reals[i] = 8 * block + i < p.step_count ? LOAD4(x, p.start + row * p.pitch + 8 * block + i, HINT(format)) : vec4(0.0);
    sizes = max(sizes, floatBitsToInt(reals[i]) & 0x7fffffff);
  }
  const float largest = intBitsToFloat(max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)));
  const float factor = size_bits(largest) < 10 << 23 ? 0.0 : divide(127.0, largest);
  uint words[8];
  ivec4 sums = ivec4(0);
  EACH(i, 8) {
    const ivec4 bytes = clamp(ivec4(roundEven(reals[i] * factor)), -127, 127);
    const uvec4 fields = uvec4(bytes & 255) << uvec4(0, 8, 16, 24);
    words[i] = fields.x | fields.y | fields.z | fields.w;
    sums += bytes;
  }
  const float scale = divide(largest, 127.0);
  const int to = 3 * (block * p.row_count + row);
  result_quads[to] = uvec4(words[0], words[1], words[2], words[3]);
  result_quads[to + 1] = uvec4(words[4], words[5], words[6], words[7]);
  result_quads[to + 2] = floatBitsToUint(vec4(scale, scale * float(sums.x + sums.y + sums.z + sums.w), 0.0, 0.0));
}
