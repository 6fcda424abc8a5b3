// The product of gpu_common/kernels/product.h by integer dot products, for a coded B and an A that rounding.h has
// rounded. A round takes one block of that. Each invocation has one vector of columns.

// OpSDot on packed bytes, by its numbers, since older compilers have no name for it.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int packed_dot(int a, int b, spirv_literal int packing);

#define B_START (3 * TILE_ROWS)

SHARED_VECTORS(1)
shared uvec4 staged[B_START + 8 * TILE_VECTORS];

ivec4 dots(int a, ivec4 b) { return ivec4(packed_dot(a, b.x, 0), packed_dot(a, b.y, 0), packed_dot(a, b.z, 0), packed_dot(a, b.w, 0)); }

void main() {
  const Tile tile = tile_of(TILE_ROWS, TILE_VECTORS);
  const int vector = min(tile.left + MY_VECTOR(0), p.vector_count - 1);
  // Codes of 8 bits become signed bytes, and their zero points move with them.
  const uint flip = CODE_BITS == 8 ? 0x80808080u : 0u;
  DECLARE_SUMS
  for (int first = tile.at.e; first < tile.end; first += 8) {
    for (int i = LOCAL_ID; i < B_START; i += group_size)
      staged[i] = a_quads[3 * (first / 8 * p.row_count + min(tile.top + i / 3, p.row_count - 1)) + i % 3];
    for (int i = LOCAL_ID; i < 8 * TILE_VECTORS; i += group_size)
      staged[B_START + i] = codes_of(first + i / TILE_VECTORS, vector) ^ flip;
    const vec4 scales = scales_of(first, vector);
    const vec4 zeros = zeros_of(first, vector) - (CODE_BITS == 8 ? 128.0 : 0.0);
    barrier();
    ivec4 b[8];
    EACH(s, 8) b[s] = ivec4(staged[B_START + s * TILE_VECTORS + MY_VECTOR(0)]);
    EACH(r, rows) {
      ivec4 whole = ivec4(0);
      EACH(part, 2) {
        const ivec4 a = ivec4(staged[3 * MY_ROW(r) + part]);
        whole += dots(a.x, b[4 * part]) + dots(a.y, b[4 * part + 1]) + dots(a.z, b[4 * part + 2]) + dots(a.w, b[4 * part + 3]);
      }
      const vec2 own = uintBitsToFloat(staged[3 * MY_ROW(r) + 2].xy);
      sums[r] += (vec4(whole) * own.x - zeros * own.y) * scales;
    }
    barrier();
  }
  WRITE_SUMS
}
