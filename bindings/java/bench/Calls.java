import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import tenon.Config;
import tenon.ElementType;
import tenon.Host;
import tenon.Model;
import tenon.Scope;
import tenon.Session;
import tenon.Tensor;
import tenon.Types;
import tenon.ops.Ops;

/** Microseconds for a run of each model on 8 by 8 inputs. Usage: Calls MODEL... */
final class Calls {
  public static void main(String[] models) throws Exception {
    Host host =
        Host.create(
            new Config()
                .addText("threads: 1\nbackends: {vulkan: {enabled: no}, opencl: {enabled: no}}"));
    Ops ops = new Ops(Scope.eager(host));
    Tensor<Types.F32> x = Tensor.zeros(ElementType.F32, 8, 8);
    Map<String, Callable<AutoCloseable>> eager =
        Map.of(
            "Add",
            () -> ops.math.add(x, x),
            "Relu",
            () -> ops.nn.relu(x),
            "MatMul",
            () -> ops.linalg.matMul(x, x),
            "Softmax",
            () -> ops.nn.softmax(x));
    OrtEnvironment peer = OrtEnvironment.getEnvironment();
    OrtSession.SessionOptions options = new OrtSession.SessionOptions();
    options.setIntraOpNumThreads(1);
    for (String model : models) {
      Session ours = Session.create(host, Model.load(Path.of(model)));
      OrtSession theirs = peer.createSession(model, options);
      Map<String, Tensor<?>> inputs = new HashMap<>();
      Map<String, OnnxTensor> peerInputs = new HashMap<>();
      for (String name : theirs.getInputNames()) {
        inputs.put(name, x);
        peerInputs.put(name, OnnxTensor.createTensor(peer, new float[8][8]));
      }
      String op = Path.of(model).getFileName().toString().replace(".onnx", "");
      System.out.println(
          op
              + inTurns(
                  List.of(eager.get(op), () -> ours.run(inputs), () -> theirs.run(peerInputs))));
    }
  }

  private static String inTurns(List<Callable<AutoCloseable>> runs) throws Exception {
    long[][] times = new long[runs.size()][101];
    for (int round = 0; round < 101; round++) {
      for (int index = 0; index < runs.size(); index++) {
        long start = System.nanoTime();
        for (int i = 0; i < 2000; i++) runs.get(index).call().close();
        times[index][round] = System.nanoTime() - start;
      }
    }
    StringBuilder line = new StringBuilder();
    for (long[] each : times) {
      Arrays.sort(each);
      line.append(String.format(Locale.ROOT, " %.2f", each[50] / 2e6));
    }
    return line.toString();
  }
}
