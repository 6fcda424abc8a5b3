package tenon;

import java.util.LinkedHashMap;
import java.util.Map;

/** What each generated op's Options extends. */
public abstract class OpOptions {
  final Map<String, Object> attributes = new LinkedHashMap<>();
  int outputs;

  protected OpOptions() {}

  protected final void put(String key, Object value) {
    attributes.put(key, value);
  }

  protected final void wantOutputs(int count) {
    outputs = count;
  }
}
