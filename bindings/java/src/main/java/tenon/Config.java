package tenon;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Layers of settings, of which a later one wins. They are read when a host is made. */
public final class Config {
  /** How much a line of the log matters. */
  public enum Level {
    DEBUG,
    INFO,
    WARNING,
    ERROR
  }

  private final List<String> layers = new ArrayList<>();
  BiConsumer<Level, String> log;

  /** Reads the environment and the user's config file, as the command line does. */
  public Config useEnvironment() {
    return add("environment", "");
  }

  public Config addFile(Path file) {
    return add("file", file.toString());
  }

  public Config addText(String yaml) {
    return add("text", yaml);
  }

  /** KEY=VALUE, such as "backends.cpu.priority=50". */
  public Config set(String setting) {
    return add("setting", setting);
  }

  public Config addPluginDir(Path folder) {
    return add("plugins", folder.toString());
  }

  /** Without it, each start tests the devices and compiles their kernels again. */
  public Config cacheDir(Path folder) {
    return add("cache", folder.toString());
  }

  /** It is called on the thread that tells events. */
  public Config log(BiConsumer<Level, String> log) {
    this.log = log;
    return this;
  }

  private Config add(String kind, String text) {
    layers.addAll(List.of(kind, text));
    return this;
  }

  String[] layers() {
    return layers.toArray(String[]::new);
  }
}
