import { describe, refuseOptions } from './errors';
import { type Handle, native } from './native';
import { Resource } from './resource';
import { Tensor } from './tensor';

export interface StateOptions {
  /** For each output, its input. By default the usual names are paired, such as present and past. */
  carries?: Readonly<Record<string, string>> | undefined;
  /** The tokens that a cache has room for from the start. It grows as needed. */
  capacity?: number | undefined;
}

function checkedCount(name: string, count: number): number {
  if (!Number.isSafeInteger(count) || count < 0)
    throw new RangeError(`${name} must be a whole number from 0 up, got ${describe(count)}`);
  return count;
}

/** Outputs that are carried into the next run's inputs, and stay on their device. Await each call before the next. */
export class State extends Resource {
  /** For each output, its input. */
  readonly carries: Readonly<Record<string, string>>;

  /** @internal */
  constructor(session: Handle, { carries = {}, capacity = 0, ...others }: StateOptions) {
    refuseOptions('a state', others);
    super(
      native.createState(session, Object.keys(carries), Object.values(carries), checkedCount('capacity', capacity)),
    );
    this.carries = Object.fromEntries(native.carries(this.handle));
  }

  /** The tokens so far, or for a model that has neither tokens nor a cache, the runs. */
  get length(): number {
    return native.stateLength(this.handle);
  }

  async reset(): Promise<void> {
    return this.truncate(0);
  }

  /** Keeps the first tokens of a cache. */
  async truncate(length: number): Promise<void> {
    return native.truncateState(undefined, this.handle, checkedCount('length', length));
  }

  /** A copy, by the name of the input or of the output. */
  async read(name: string): Promise<Tensor> {
    const [parcel] = await native.readState(undefined, this.handle, name);
    return Tensor.fetched(parcel);
  }
}
