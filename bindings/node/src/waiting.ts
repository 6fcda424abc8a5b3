// Waiting for the addon, and sharing the event loop.
import { setImmediate } from 'node:timers';

import type { Watch } from './native';

const ACTIVITIES = ['starting', 'fetching', 'reading', 'preparing', 'running'] as const;
const LONGEST_TURN_MS = 2;

export interface Progress {
  activity: (typeof ACTIVITIES)[number];
  done: number;
  /** 0 if it isn't known. */
  total: number;
}

export interface TaskOptions {
  /** Stops the work. The promise rejects at once, with the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** @internal */
export async function watched<T>(
  { signal, onProgress }: TaskOptions,
  start: (watch: Watch | undefined) => Promise<T>,
): Promise<T> {
  if (signal === undefined && onProgress === undefined) return start(undefined);
  signal?.throwIfAborted();
  const watch: Watch = {};
  if (onProgress !== undefined) {
    watch.onProgress = (number, done, total): void => {
      const activity = ACTIVITIES[number - 1];
      if (activity !== undefined && signal?.aborted !== true)
        queueMicrotask(() => {
          onProgress({ activity, done, total });
        });
    };
  }
  const work = start(watch);
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      watch.cancel?.();
      reject(signal?.reason as Error);
    };
    signal?.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

let turnStart: number | undefined;

/**
 * A promise for the loop's next turn, if Tenon has had its share of this one.
 * @internal
 */
export function pause(): Promise<void> | undefined {
  if (turnStart === undefined) {
    turnStart = performance.now();
    setImmediate(() => (turnStart = undefined));
  }
  return performance.now() - turnStart < LONGEST_TURN_MS ? undefined : new Promise((resolve) => setImmediate(resolve));
}
