// The attention of gpu_common/kernels/attention.h on cooperative matrices. Each subgroup has one matrix of rows, and
// `vectors` matrices of sums side by side. The group stages each round's keys and values for all its subgroups.

const int DEPTH_MATRICES = 4 * most_steps / matrix_depth;
const int KEY_EIGHTS = most_steps / 2;
const int VALUE_EIGHTS = vectors * matrix_columns / 8;
const int SHARERS = subgroup_size / matrix_rows;  // the lanes of one row
const int OWN_EIGHTS = round_keys / 8 / SHARERS;

// One more unit spreads the rows over the banks.
const int KEY_PITCH = KEY_EIGHTS + 1;
const int VALUE_PITCH = VALUE_EIGHTS + 1;
const int SCORE_PITCH = round_keys / 4 + 1;
const int WEIGHT_PITCH = round_keys / 8 + 1;
const int VALUES_START = round_keys * KEY_PITCH;
const int SUBGROUPS_START = VALUES_START + round_keys * VALUE_PITCH;
const int SUBGROUP_UNITS = matrix_rows * (SCORE_PITCH + WEIGHT_PITCH);

shared uvec4 staged[SUBGROUPS_START + group_size / subgroup_size * SUBGROUP_UNITS];

// Eight halves from a vector of a row on, with zeros from `count` on.
#define EIGHT(name, start, vector, count, format)                                  \
  uvec4((vector) < (count) ? HALVES(name, (start) + (vector), format) : uvec2(0), \
        (vector) + 1 < (count) ? HALVES(name, (start) + (vector) + 1, format) : uvec2(0))

void stage(Tile tile, int first) {
  KEEP_LOOP for (int i = LOCAL_ID; i < round_keys * KEY_EIGHTS; i += group_size) {
    const int start = tile.at.b + min(first + i / KEY_EIGHTS, tile.end - 1) * p.k_pitch;
    staged[i / KEY_EIGHTS * KEY_PITCH + i % KEY_EIGHTS] = EIGHT(k, start, i % KEY_EIGHTS * 2, p.step_count, HINT(k_format));
  }
  KEEP_LOOP for (int i = LOCAL_ID; i < round_keys * VALUE_EIGHTS; i += group_size) {
    const int start = tile.at.c + min(first + i / VALUE_EIGHTS, tile.end - 1) * p.v_pitch;
    staged[VALUES_START + i / VALUE_EIGHTS * VALUE_PITCH + i % VALUE_EIGHTS] =
        EIGHT(v, start, tile.left + i % VALUE_EIGHTS * 2, p.vector_count, HINT(v_format));
  }
}

float over_sharers(float x, bool is_max) {
  UNROLL for (int reach = matrix_rows; reach < subgroup_size; reach *= 2) {
    const float other = subgroupShuffleXor(x, uint(reach));
    x = is_max ? max(x, other) : x + other;
  }
  return x;
}

void main() {
  const Tile tile = tile_of(group_size / subgroup_size * matrix_rows, 2 * VALUE_EIGHTS);
  const int scores_start = SUBGROUPS_START + int(gl_SubgroupID) * SUBGROUP_UNITS;
  const int weights_start = scores_start + matrix_rows * SCORE_PITCH;
  const int row_index = int(gl_SubgroupID) * matrix_rows + LANE % matrix_rows;
  const int my_scores = scores_start + LANE % matrix_rows * SCORE_PITCH;
  const int my_weights = weights_start + LANE % matrix_rows * WEIGHT_PITCH;
  const int part = LANE / matrix_rows;
  const Row row = row_at(tile, row_index);

  MATRIX_A queries[DEPTH_MATRICES];
  KEEP_LOOP for (int d = 0; d < DEPTH_MATRICES; ++d) {
    for (int i = part; i < matrix_depth / 8; i += SHARERS)
      staged[my_weights + i] = EIGHT(q, row.q, d * matrix_depth / 4 + 2 * i, p.step_count, HINT(q_format));
    subgroupBarrier();
    ONLY(k, DEPTH_MATRICES, d) coopMatLoad(queries[k], staged, weights_start, WEIGHT_PITCH, BY_ROWS);
    subgroupBarrier();
  }
  MATRIX_SUMS totals[vectors];
  EACH(i, vectors) totals[i] = MATRIX_SUMS(0.0);
  float largest = LOWEST;
  float weight = 0.0;

  for (int first = tile.begin; first < tile.end; first += round_keys) {
    barrier();
    stage(tile, first);
    barrier();
    KEEP_LOOP for (int key = 0; key < round_keys; key += matrix_columns) {
      MATRIX_SUMS products = MATRIX_SUMS(0.0);
      EACH(d, DEPTH_MATRICES) {
        MATRIX_B keys;
        coopMatLoad(keys, staged, key * KEY_PITCH + d * matrix_depth / 8, KEY_PITCH, BY_COLUMNS);
        products = coopMatMulAdd(queries[d], keys, products);
      }
      coopMatStore(products, staged, scores_start + key / 4, SCORE_PITCH, BY_ROWS);
    }
    subgroupBarrier();

    vec4 scores[2 * OWN_EIGHTS];
    vec4 most = vec4(largest);
    EACH(i, 2 * OWN_EIGHTS) {
      const int four = part * 2 * OWN_EIGHTS + i;
      const int key = first + 4 * four;
      const vec4 mask = vec4(mask_at(row, key), mask_at(row, key + 1), mask_at(row, key + 2), mask_at(row, key + 3));
      scores[i] = scores_of(tile, uintBitsToFloat(staged[my_scores + four]), mask, vec4(key + ivec4(0, 1, 2, 3)), vec4(row.position));
      most = max(most, IF_NAN4(scores[i], most, scores[i]));
    }
    const float now = over_sharers(max(max(most.x, most.y), max(most.z, most.w)), true);
    const vec4 shrink = exp4(vec4(largest - now));
    largest = now;
    weight *= shrink.x;
    EACH(i, OWN_EIGHTS) {
      const vec4 low = exp4(scores[2 * i] - now);
      const vec4 high = exp4(scores[2 * i + 1] - now);
      weight += dot(low + high, vec4(1.0));
      staged[my_weights + part * OWN_EIGHTS + i] = uvec4(to_halves4(low), to_halves4(high));
    }
    // The scores have been read, so their place can take each row's factor.
    subgroupBarrier();
    for (int i = part; i < matrix_columns / 4; i += SHARERS) staged[my_scores + i] = floatBitsToUint(shrink);
    subgroupBarrier();

    MATRIX_SUMS factors;
    coopMatLoad(factors, staged, scores_start, SCORE_PITCH, BY_ROWS);
    EACH(i, vectors) totals[i] = totals[i] * factors;
    KEEP_LOOP for (int key = 0; key < round_keys; key += matrix_depth) {
      MATRIX_A weights;
      coopMatLoad(weights, staged, weights_start + key / 8, WEIGHT_PITCH, BY_ROWS);
      EACH(i, vectors) {
        MATRIX_B values;
        coopMatLoad(values, staged, VALUES_START + key * VALUE_PITCH + i * matrix_columns / 8, VALUE_PITCH, BY_ROWS);
        totals[i] = coopMatMulAdd(weights, values, totals[i]);
      }
    }
  }

  weight = over_sharers(weight, false);
  KEEP_LOOP for (int i = 0; i < vectors; ++i) {
    subgroupBarrier();
    ONLY(k, vectors, i) coopMatStore(totals[k], staged, scores_start, SCORE_PITCH, BY_ROWS);
    subgroupBarrier();
    KEEP_LOOP for (int k = part; k < matrix_columns / 4 && tile.top + row_index < p.row_count; k += SHARERS)
      write_mean(tile, row, i * matrix_columns / 4 + k, uintBitsToFloat(staged[my_scores + k]), weight);
  }
}
