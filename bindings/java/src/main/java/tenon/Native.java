package tenon;

import java.nio.ByteBuffer;

/**
 * The functions in native/. A handle is a long, and 0 is none. A table has a row of texts for each
 * entry.
 */
final class Native {
  static {
    RuntimeFiles.load();
  }

  private Native() {}

  static native void release(long handle);

  static native long startTask(Task<?> task);

  static native void endTask(long task);

  static native long createTensor(int type, long[] shape);

  static native long wrapBuffer(int type, long[] shape, ByteBuffer buffer);

  static native long createStrings(long[] shape, String[] texts);

  static native long loadTensor(String path);

  static native void saveTensor(long tensor, String path);

  static native long share(long tensor);

  static native int type(long tensor);

  static native int elementBytes(int type);

  static native long[] shape(long tensor);

  static native long bytes(long tensor);

  static native String device(long tensor);

  static native ByteBuffer buffer(long tensor);

  static native void copyArray(long tensor, Object array, boolean isIntoTensor);

  static native String[] strings(long tensor);

  static native long createHost(String[] layers, Host.Relay relay);

  static native void rescan(long host, String[] layers);

  static native String[][] devices(long host, long timeoutMs);

  static native String flag(long host, String key);

  static native String[][] nextEvent(long host);

  static native long[] memoryUse(long host, String place);

  static native void resetPeaks(long host);

  static native long upload(long host, long tensor, String backend);

  static native void useBackend(long hostOrSession, String backend);

  static native String explain(long hostOrSession);

  static native long loadModel(String path);

  static native long readModel(byte[] bytes);

  static native String[][] ports(long model, boolean areOutputs);

  static native String[][] optionalInputs(long model);

  static native String[][] describeModel(long model);

  static native long createSession(
      long host, long model, String backend, boolean isStrict, int mostRuns);

  /** Fills in those of {@code outputs} that are 0 and wanted. */
  static native void run(
      long session,
      String[] names,
      long[] inputs,
      long[] outputs,
      long profile,
      String[] kept,
      String[] wanted,
      long state);

  static native String[][] nodes(long session);

  static native void settle(long session);

  static native void trim(long session);

  static native long createState(long session, String[] outputs, String[] inputs, long capacity);

  /** Each row has an output and its input. */
  static native String[][] carries(long state);

  static native long stateLength(long state);

  static native void truncateState(long state, long length);

  static native long readState(long state, String name);

  static native long eagerScope(long host, String backend, boolean isStrict, int mostRuns);

  static native long graphScope(long outer);

  static native long within(long scope, String name);

  static native long after(long scope, long[] tensors);

  /** Each value is a long[], which may hold a handle, a float[] or a String[]. */
  static native long[] apply(
      long scope,
      String op,
      String name,
      long[] inputs,
      String[] keys,
      int[] kinds,
      Object[] values,
      int count,
      long profile);

  static native long addInput(long scope, String name, int type, long[] shape);

  static native long build(long scope, String[] names, long[] tensors);

  static native long createProfile();

  static native String[][] timings(long profile);

  static native String trace(long profile);
}
