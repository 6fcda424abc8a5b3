import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** An app of ONNX Runtime's jar. Usage: App.java DIGITS_MODEL RAW_IMAGES STRINGS_MODEL */
class App {
  public static void main(String[] words) throws Exception {
    OrtEnvironment environment = OrtEnvironment.getEnvironment();
    var images = ByteBuffer.wrap(Files.readAllBytes(Path.of(words[1]))).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    try (var options = new OrtSession.SessionOptions()) {
      options.addCPU(true);
      options.setIntraOpNumThreads(1);
      try (var session = environment.createSession(words[0], options);
          var input = OnnxTensor.createTensor(environment, images, new long[] {images.limit() / 64, 1, 8, 8});
          var result = session.run(Map.of("images", input))) {
        System.out.println(Arrays.deepToString((float[][]) result.get(0).getValue()));
        System.out.println(session.getInputInfo() + " " + session.getOutputInfo() + " " + session.getMetadata());
      }
      try (var session = environment.createSession(Files.readAllBytes(Path.of(words[2])), options);
          var input = OnnxTensor.createTensor(environment, new String[][] {{"a", "b", "c"}, {"d", "", "f"}});
          var result = session.run(Map.of("x", input))) {
        System.out.println(Arrays.deepToString((String[][]) result.get(0).getValue()));
      }
      environment.createSession("missing.onnx", options);
    } catch (OrtException error) {
      System.out.println(error.getCode());
    }
  }
}
