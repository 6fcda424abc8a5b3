package tenon;

/**
 * What an op takes: a tensor, or an op that has one main output.
 *
 * @param <T> its element type
 */
public interface Operand<T extends Types.Element> {
  Tensor<T> tensor();
}
