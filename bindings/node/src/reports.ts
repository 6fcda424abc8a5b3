// What the addon reports in the very form that the package hands on.

export interface MemoryUse {
  tensors: number;
  tensorBytes: number;
  bytes: number;
  peakBytes: number;
}

export interface NodeReport {
  name: string;
  op: string;
  /** Empty for one that the host runs. */
  backend: string;
  deviceId: string;
  /** Why better devices declined it. */
  reason: string;
}

/** The sums for one node on one device. */
export interface Timing {
  name: string;
  op: string;
  device: string;
  runs: number;
  kernelSeconds: number;
  wallSeconds: number;
}
