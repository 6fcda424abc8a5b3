import { describe, refuseOptions } from './errors';
import { Host } from './host';
import { Model, type ModelSource, type Port } from './model';
import { type Handle, native } from './native';
import type { Profile } from './profile';
import type { NodeReport } from './reports';
import { Resource } from './resource';
import { State, type StateOptions } from './state';
import { Tensor } from './tensor';
import { type TaskOptions, watched } from './waiting';

export interface SessionOptions {
  /** "NAME" or "NAME:ID", to put first. If it isn't ready, the next serves. */
  backend?: string | undefined;
  /** Fail rather than compute any node on a backend but the first. */
  strict?: boolean | undefined;
  /** Further runs wait. By default, one for each processor. */
  maxConcurrentRuns?: number | undefined;
}

export interface RunOptions {
  signal?: AbortSignal | undefined;
  profile?: Profile | undefined;
  /** The names of outputs that stay where they were computed, to feed later runs with no copy. */
  keepOnDevice?: readonly string[] | undefined;
  /** The names of the outputs to compute. By default, all. */
  outputs?: readonly string[] | undefined;
  /** Supplies the inputs that it carries, and takes their outputs. */
  state?: State | undefined;
}

/** @internal */
export function checkedOptions(
  host: unknown,
  { backend, strict, maxConcurrentRuns, ...others }: SessionOptions,
): SessionOptions {
  if (!(host instanceof Host)) throw new TypeError(`expected a Host, got ${describe(host)}`);
  refuseOptions('a session', others);
  if (maxConcurrentRuns !== undefined && !(Number.isSafeInteger(maxConcurrentRuns) && maxConcurrentRuns > 0))
    throw new RangeError(`maxConcurrentRuns must be a whole number from 1 up, got ${describe(maxConcurrentRuns)}`);
  return { backend, strict, maxConcurrentRuns };
}

/** A model, prepared on a host's devices. Any number of runs may be in progress. */
export class Session extends Resource {
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];

  private constructor(
    handle: Handle,
    readonly host: Host,
    model: Model,
  ) {
    super(handle);
    this.inputs = model.inputs;
    this.outputs = model.outputs;
  }

  static async create(
    host: Host,
    model: Model | ModelSource,
    { signal, onProgress, ...rest }: SessionOptions & TaskOptions = {},
  ): Promise<Session> {
    const options = checkedOptions(host, rest);
    const loaded = model instanceof Model ? model : await Model.load(model, { signal, onProgress });
    try {
      return new Session(
        await watched({ signal, onProgress }, (watch) =>
          native.createSession(watch, host.handle, loaded.handle, options),
        ),
        host,
        loaded,
      );
    } finally {
      if (loaded !== model) loaded.dispose();
    }
  }

  /** Leave the inputs' elements unchanged until the promise settles. */
  async run(
    inputs: Readonly<Record<string, Tensor>>,
    { signal, profile, keepOnDevice, outputs, state, ...others }: RunOptions = {},
  ): Promise<Record<string, Tensor>> {
    refuseOptions('run', others);
    if (state !== undefined && !(state instanceof State))
      throw new TypeError(`expected a State, got ${describe(state)}`);
    const parcels = await Tensor.sending(Object.values(inputs), signal, (sent) =>
      watched({ signal }, (watch) =>
        native.run(
          watch,
          this.handle,
          Object.keys(inputs),
          sent,
          profile?.handle,
          keepOnDevice,
          outputs,
          state?.handle,
        ),
      ),
    );
    const wanted = this.outputs.filter(
      ({ name }) => (!outputs?.length || outputs.includes(name)) && !Object.hasOwn(state?.carries ?? {}, name),
    );
    const nameOf = (index: number): string => wanted[index]?.name ?? '';
    const results = await Tensor.received(parcels, (index) => keepOnDevice?.includes(nameOf(index)) ?? false);
    return Object.fromEntries(results.map((result, index) => [nameOf(index), result]));
  }

  /** An empty state, for the runs of one conversation or one stream. */
  state(options: StateOptions = {}): State {
    return new State(this.handle, options);
  }

  /** Where each node ran last. */
  async nodes(): Promise<NodeReport[]> {
    return native.nodes(undefined, this.handle);
  }

  /** The nodes and their partitions, as `tenon explain MODEL --json` gives them. */
  async explain(): Promise<unknown> {
    return JSON.parse(await native.explainNodes(undefined, this.handle));
  }

  /** Moves to "NAME" or "NAME:ID", or back to the host's choice. Runs go on meanwhile. */
  async useBackend(backend?: string): Promise<void> {
    return native.moveSession(undefined, this.handle, backend);
  }

  /** Waits until the session is neither trying devices nor moving. */
  async settle(options: TaskOptions = {}): Promise<void> {
    return watched(options, (watch) => native.settle(watch, this.handle));
  }

  /** Frees the memory that runs work in. The weights stay. */
  async trim(): Promise<void> {
    return native.trim(undefined, this.handle);
  }
}
