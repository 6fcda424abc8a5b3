package tenon;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads the tables that the native side gives. */
final class Tables {
  private Tables() {}

  static <T> List<T> rows(String[][] table, Function<String[], T> read) {
    return Arrays.stream(table).map(read).toList();
  }

  /** The names and values in a row, from {@code start} on. */
  static Map<String, String> pairs(String[] row, int start) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = start; i < row.length; i += 2) pairs.put(row[i], row[i + 1]);
    return Collections.unmodifiableMap(pairs);
  }
}
