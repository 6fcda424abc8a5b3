// The product of gpu_common/kernels/product.h on cooperative matrices. Each round stages some steps of the tile's rows
// and columns, and fetches the next round's into registers while it multiplies.

const int TEAM_SUBGROUPS = group_size / subgroup_size / slices;
const int TILE_ROWS = TEAM_SUBGROUPS / across * rows * matrix_rows;
const int TILE_EIGHTS = across * vectors * matrix_columns / 8;
const int ROUND_EIGHTS = round_steps / 2;

// One more unit spreads the rows over the banks.
const int A_PITCH = ROUND_EIGHTS + 1;
const int B_PITCH = TILE_EIGHTS + 1;
const int SUM_PITCH = matrix_columns / 4 + 1;
const int B_START = TILE_ROWS * A_PITCH;
const int A_SWEEP = group_size / ROUND_EIGHTS;
const int B_SWEEP = group_size / TILE_EIGHTS;
const int A_LOADS = CEIL_DIV(TILE_ROWS, A_SWEEP);
const int B_LOADS = CEIL_DIV(4 * round_steps, B_SWEEP);
const int SUM_UNITS = matrix_rows * SUM_PITCH;

shared uvec4 staged[LARGER(B_START + 4 * round_steps * B_PITCH, group_size / subgroup_size * SUM_UNITS)];

Row mine[A_LOADS];
uvec4 next_a[A_LOADS];
uvec4 next_b[B_LOADS];

uvec2 step_of_a(Tile tile, Row row, Cursor cursor) {
  if (cursor.index >= tile.end || !is_inside(row.window, cursor.tap)) return uvec2(0);
  return HINT(scale_format) != 0 ? narrowed(read_a(row, cursor)) : HALVES(a, offset_in_a(row, cursor), HINT(a_format));
}

void fetch(Tile tile, Cursor cursor, int first) {
  if (HINT(a_in_eights) != 0) {
    EACH(i, A_LOADS) {
      const bool exists = cursor.index < tile.end && is_inside(mine[i].window, cursor.tap);
      next_a[i] = exists ? a_quads[offset_in_a(mine[i], cursor) >> 1] : uvec4(0);
    }
  } else {
    const Cursor second = advanced(cursor, 1);
    EACH(i, A_LOADS) next_a[i] = uvec4(step_of_a(tile, mine[i], cursor), step_of_a(tile, mine[i], second));
  }
  const int vector = tile.left + LOCAL_ID % TILE_EIGHTS * 2;
  EACH(i, B_LOADS) {
    const int line = 4 * first + LOCAL_ID / TILE_EIGHTS + i * B_SWEEP;
    next_b[i] = uvec4(0);
    if (line >= 4 * tile.end || vector >= p.vector_count) continue;
#ifdef CODED
    next_b[i].xy = narrowed(read_b(line >> 2, line & 3, vector));
    if (vector + 1 < p.vector_count) next_b[i].zw = narrowed(read_b(line >> 2, line & 3, vector + 1));
#else
    const int from = tile.at.b + line * p.b_pitch + vector;
    if (HINT(b_in_eights) != 0) {
      next_b[i] = b_quads[from >> 1];
    } else {
      next_b[i].xy = HALVES(b, from, HINT(b_format));
      if (vector + 1 < p.vector_count) next_b[i].zw = HALVES(b, from + 1, HINT(b_format));
    }
#endif
  }
}

void stage() {
  EACH(i, A_LOADS) {
    const int row = LOCAL_ID / ROUND_EIGHTS + i * A_SWEEP;
    if (TILE_ROWS % A_SWEEP == 0 || row < TILE_ROWS) staged[row * A_PITCH + LOCAL_ID % ROUND_EIGHTS] = next_a[i];
  }
  EACH(i, B_LOADS) {
    const int line = LOCAL_ID / TILE_EIGHTS + i * B_SWEEP;
    if (4 * round_steps % B_SWEEP == 0 || line < 4 * round_steps) staged[B_START + line * B_PITCH + LOCAL_ID % TILE_EIGHTS] = next_b[i];
  }
}

void sync_teams() {
  if (slices > 1) {
    barrier();
  } else {
    subgroupBarrier();
  }
}

void main() {
  const Tile tile = tile_of(TILE_ROWS, 2 * TILE_EIGHTS);
  const int subgroup = int(gl_SubgroupID);
  const int team = slices == 1 ? 0 : subgroup / TEAM_SUBGROUPS;
  const int first_row = subgroup % TEAM_SUBGROUPS / across * rows * matrix_rows;
  const int first_column = subgroup % across * vectors * matrix_columns;
  EACH(i, A_LOADS) mine[i] = row_at(tile, LOCAL_ID / ROUND_EIGHTS + i * A_SWEEP);
  MATRIX_SUMS sums[rows * vectors];
  EACH(i, rows * vectors) sums[i] = MATRIX_SUMS(0.0);
  Cursor cursor = cursor_at(tile.at.e + LOCAL_ID % ROUND_EIGHTS * 2);
  fetch(tile, cursor, tile.at.e);

  for (int first = tile.at.e; first < tile.end; first += round_steps) {
    stage();
    barrier();
    cursor = advanced(cursor, round_steps);
    fetch(tile, cursor, first + round_steps);
    KEEP_LOOP for (int k = team * matrix_depth; k < 4 * round_steps; k += slices * matrix_depth) {
      MATRIX_A a[rows];
      EACH(r, rows) coopMatLoad(a[r], staged, (first_row + r * matrix_rows) * A_PITCH + k / 8, A_PITCH, BY_ROWS);
      EACH(v, vectors) {
        MATRIX_B b;
        coopMatLoad(b, staged, B_START + k * B_PITCH + (first_column + v * matrix_columns) / 8, B_PITCH, BY_ROWS);
        EACH(r, rows) sums[r * vectors + v] = coopMatMulAdd(a[r], b, sums[r * vectors + v]);
      }
    }
    barrier();
  }

  // The sums leave through the memory that staged the factors.
  const int slot = subgroup * SUM_UNITS;
  const int row_vectors = matrix_columns / 4;
  KEEP_LOOP for (int i = 0; i < rows * vectors; ++i) {
    const int r = i / vectors;
    const int v = i % vectors;
    ONLY(k, rows * vectors, i) coopMatStore(sums[k], staged, slot, SUM_PITCH, BY_ROWS);
    sync_teams();
    KEEP_LOOP for (int place = LANE; team == 0 && place < matrix_rows * row_vectors; place += subgroup_size) {
      const int from = slot + place / row_vectors * SUM_PITCH + place % row_vectors;
      vec4 sum = vec4(0.0);
      EACH(other, slices) sum += uintBitsToFloat(staged[from + other * TEAM_SUBGROUPS * SUM_UNITS]);
      write_sum(tile, first_row + r * matrix_rows + place / row_vectors, first_column / 4 + v * row_vectors + place % row_vectors, sum);
    }
    sync_teams();
  }
}
