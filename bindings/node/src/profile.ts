import { native } from './native';
import type { Timing } from './reports';
import { Resource } from './resource';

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
