import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tenon.Config;
import tenon.Host;
import tenon.Model;
import tenon.Session;
import tenon.SessionOptions;
import tenon.Tensor;

/**
 * An app outside the checkout. Usage: Installed MODEL INPUT PLUGIN_DIR. It saves results from
 * before and after a kill.
 */
final class Installed {
  public static void main(String[] words) throws Exception {
    Host host =
        Host.create(
            new Config()
                .addPluginDir(Path.of(words[2]))
                .addText("backends: {vulkan: {enabled: no}, opencl: {enabled: no}}"));
    host.devices();
    Model model = Model.load(Path.of(words[0]));
    Session session = Session.create(host, model, new SessionOptions().backend("spare"));
    var inputs = Map.of(model.inputs().get(0).name(), Tensor.load(Path.of(words[1])));
    session.run(inputs).get(0).save(Path.of("before.npy"));

    var loss = new CompletableFuture<Host.Event>();
    host.addListener(
        event -> {
          if (event.kind() == Host.Event.Kind.DEVICE_LOST) loss.complete(event);
        });
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    session.runAsync(inputs).get().get(0).save(Path.of("after.npy"));
    System.out.println(loss.get().backend());
  }
}
