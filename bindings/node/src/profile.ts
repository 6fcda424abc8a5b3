import { native } from './native';
import { Resource } from './resource';

/** The sums for one node on one device. */
export interface Timing {
  name: string;
  op: string;
  device: string;
  runs: number;
  kernelSeconds: number;
  wallSeconds: number;
}

/** Where the time of the runs that were given it went. */
export class Profile extends Resource {
  constructor() {
    super(native.createProfile());
  }

  /** The longest first. */
  timings(): Timing[] {
    return native.timings(this.handle);
  }

  /** JSON in Chrome's format, which Perfetto opens. */
  trace(): string {
    return native.trace(this.handle);
  }
}
