import type { ElementType } from './elements';
import { refuseOptions } from './errors';
import { type Handle, native } from './native';
import type { MemoryUse } from './reports';
import { Resource } from './resource';
import { Tensor } from './tensor';
import { type TaskOptions, watched } from './waiting';

const LEVELS = ['debug', 'info', 'warning', 'error'] as const;
const STATUSES = ['ready', 'denied', 'disabled', 'failed', 'pending'] as const;
const EVENTS = [
  'deviceReady',
  'deviceFailed',
  'featureMasked',
  'deviceLost',
  'deviceQuarantined',
  'sessionMoved',
  'resultRejected',
  'deviceOutpaced',
] as const;

/** Layers of settings. A later one here wins. */
export interface Config {
  /** Reads the environment and the user's config file, as the command line does. */
  useEnvironment?: boolean | undefined;
  configFile?: string | undefined;
  /** YAML, or the same keys as an object. */
  config?: string | object | undefined;
  pluginDirs?: readonly string[] | undefined;
  /** Without it, each start tests the devices and compiles their kernels again. */
  cacheDir?: string | undefined;
}

export interface HostOptions extends Config, TaskOptions {
  log?: ((level: (typeof LEVELS)[number], text: string) => void) | undefined;
}

export interface Device {
  backend: string;
  id: string;
  status: (typeof STATUSES)[number];
  priority: number;
  /** Why it isn't ready, or why it runs without a feature. */
  reason: string;
  rules: string[];
  facts: Record<string, string>;
}

export interface HostEvent {
  kind: (typeof EVENTS)[number];
  backend: string;
  deviceId: string;
  message: string;
}

function layersOf({ useEnvironment, configFile, config, pluginDirs, cacheDir, ...others }: Config): object {
  refuseOptions('a host', others);
  return {
    useEnvironment,
    configFile,
    pluginDirs,
    cacheDir,
    config: typeof config === 'object' ? JSON.stringify(config) : config,
  };
}

/** The plugins, and their ranked devices. Make one. */
export class Host extends Resource {
  readonly #listeners = new Set<(event: HostEvent) => void>();

  private constructor(handle: Handle) {
    super(handle);
  }

  /** It waits for no GPU. */
  static async create({ log, signal, onProgress, ...config }: HostOptions = {}): Promise<Host> {
    const made: WeakRef<Host>[] = [];
    const listener = Host.#listenerOf(made, log);
    const host = new Host(
      await watched({ signal, onProgress }, (watch) => native.createHost(watch, layersOf(config), listener)),
    );
    made.push(new WeakRef(host));
    return host;
  }

  // Each event is logged, so a line of the log is the time to look. The addon's hold on this mustn't keep the host alive.
  static #listenerOf(made: WeakRef<Host>[], log: HostOptions['log']): (level: number, text: string) => void {
    return (level, text) => {
      if (log !== undefined)
        queueMicrotask(() => {
          log(LEVELS[level] ?? 'error', text);
        });
      const host = made[0]?.deref();
      if (host !== undefined) host.#tellEvents();
    };
  }

  /** The first listener also gets the latest 256 earlier events. The result ends the listening. */
  onEvent(listener: (event: HostEvent) => void): () => void {
    this.#listeners.add(listener);
    this.#tellEvents();
    return () => void this.#listeners.delete(listener);
  }

  #tellEvents(): void {
    while (!this.isDisposed && this.#listeners.size !== 0) {
      const event = native.nextEvent(this.handle);
      if (event === undefined) return;
      const kind = EVENTS[event.kind - 1];
      if (kind === undefined) continue;
      for (const listener of this.#listeners)
        queueMicrotask(() => {
          listener({ ...event, kind });
        });
    }
  }

  /** The winner first. It has every device tested, and waits for that up to `timeoutMs`. */
  async devices({ timeoutMs = -1, ...options }: TaskOptions & { timeoutMs?: number } = {}): Promise<Device[]> {
    const devices = await watched(options, (watch) => native.devices(watch, this.handle, timeoutMs));
    return devices.map((each) => ({
      ...each,
      status: STATUSES[each.status] ?? 'failed',
      facts: Object.fromEntries(each.facts),
    }));
  }

  /** Why each device ranks where it does, as `tenon explain --json` gives it. */
  async explain(): Promise<unknown> {
    return JSON.parse(await native.explainDevices(undefined, this.handle));
  }

  /** A setting's value, by its whole key. */
  async flag(key: string): Promise<string> {
    return native.flag(undefined, this.handle, key);
  }

  /** Puts "NAME" or "NAME:ID" first for all that named no backend, or goes back to the ranking. */
  async useBackend(backend?: string): Promise<void> {
    return native.useBackend(undefined, this.handle, backend);
  }

  /** Finds the plugins again, under a new config or its own. Sessions that exist keep their devices. */
  async rescan(config?: Config): Promise<void> {
    return native.rescan(undefined, this.handle, config && layersOf(config));
  }

  /** A copy that is kept on a device, by default the best. */
  async upload<T extends ElementType>(tensor: Tensor<T>, backend?: string): Promise<Tensor<T>> {
    const parcel = await Tensor.sending([tensor], undefined, ([sent]) =>
      native.upload(undefined, this.handle, sent, backend),
    );
    return Tensor.adopted(parcel).as(tensor.getElementType());
  }

  /** Of "NAME", "NAME:ID" or "host", or of all places. */
  memoryUse(place?: string): MemoryUse {
    return native.memoryUse(this.handle, place);
  }

  resetPeaks(): void {
    native.resetPeaks(this.handle);
  }
}
