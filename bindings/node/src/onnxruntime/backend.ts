// Tenon's sessions behind the interface of onnxruntime-common.
import { writeFileSync } from 'node:fs';

import type { Backend, InferenceSession, InferenceSessionHandler, SessionHandler } from 'onnxruntime-common';

import { TenonError } from '../errors';
import { Host } from '../host';
import type { Port } from '../model';
import { Profile } from '../profile';
import { Session } from '../session';
import { copyInto, nameOf, resultOf, tensorOf } from './tensors';

type Options = InferenceSession.SessionOptions;

// Threads belong to a host, so sessions that ask for as many share one.
const hosts = new Map<number, Promise<Host>>();

/** The host of the sessions that ask for this many threads, or with 0 for no number. It tells of devices and events. */
export function hostFor(threads = 0): Promise<Host> {
  let host = hosts.get(threads);
  if (host === undefined) {
    host = Host.create({ useEnvironment: true, config: threads > 0 ? { threads } : undefined });
    hosts.set(threads, host);
    host.catch(() => hosts.delete(threads));
  }
  return host;
}

function metadataOf({ name, type, shape = [], dimNames }: Port, options: Options): InferenceSession.ValueMetadata {
  const free = (dimName = ''): number | string => options.freeDimensionOverrides?.[dimName] ?? dimName;
  return {
    name,
    isTensor: true,
    type: nameOf(type),
    shape: shape.map((size, i) => (size < 0 ? free(dimNames[i]) : size)),
  };
}

function refuseWhatIsMissing(source: string | Uint8Array, options: Options): void {
  const refuse = (what: string): never => {
    throw new TenonError('UNSUPPORTED', `Tenon's backend ${what}`);
  };
  if (options.optimizedModelFilePath) refuse('saves no optimized model');
  // A name alone is that of a file beside the model.
  if (options.externalData?.some((file) => typeof source !== 'string' || typeof file !== 'string'))
    refuse("only reads external data from beside the model's file; give the model's path");
}

class Handler implements InferenceSessionHandler {
  readonly inputNames: string[];
  readonly outputNames: string[];
  readonly inputMetadata: InferenceSession.ValueMetadata[];
  readonly outputMetadata: InferenceSession.ValueMetadata[];
  readonly #session: Session;
  readonly #profileFile: string;
  #profile: Profile | undefined;

  constructor(session: Session, options: Options) {
    this.#session = session;
    this.inputNames = session.inputs.map(({ name }) => name);
    this.outputNames = session.outputs.map(({ name }) => name);
    this.inputMetadata = session.inputs.map((port) => metadataOf(port, options));
    this.outputMetadata = session.outputs.map((port) => metadataOf(port, options));
    const time = new Date().toISOString().replace(/[:.]/g, '-');
    this.#profileFile = `${options.profileFilePrefix ?? 'onnxruntime_profile'}_${time}.json`;
    if (options.enableProfiling) this.startProfiling();
  }

  async run(
    feeds: SessionHandler.FeedsType,
    fetches: SessionHandler.FetchesType,
    { terminate }: InferenceSession.RunOptions,
  ): Promise<SessionHandler.ReturnType> {
    if (terminate) throw new TenonError('CANCELLED', 'the run was asked to terminate');
    // As ONNX Runtime's own backend does, it takes the model's inputs and passes over any others.
    const inputs = this.inputNames.flatMap((name) => (feeds[name] ? [[name, tensorOf(feeds[name])] as const] : []));
    const outputs = Object.keys(fetches);
    const results = await this.#session.run(Object.fromEntries(inputs), { outputs, profile: this.#profile });
    const entries = Object.entries(results).map(([name, tensor]) => {
      const given = fetches[name];
      return [name, given ? copyInto(given, resultOf(tensor), name) : resultOf(tensor)];
    });
    return Object.fromEntries(entries) as SessionHandler.ReturnType;
  }

  startProfiling(): void {
    this.#profile ??= new Profile();
  }

  endProfiling(): void {
    const profile = this.#profile;
    this.#profile = undefined;
    if (profile !== undefined) writeFileSync(this.#profileFile, profile.trace());
  }

  dispose(): Promise<void> {
    this.#session.dispose();
    this.endProfiling();
    return Promise.resolve();
  }
}

export const backend: Backend = {
  init: () => Promise.resolve(),

  async createInferenceSessionHandler(source, options = {}) {
    refuseWhatIsMissing(source, options);
    const session = await Session.create(await hostFor(options.intraOpNumThreads), source);
    try {
      return new Handler(session, options);
    } catch (error) {
      session.dispose();
      throw error;
    }
  },
};
