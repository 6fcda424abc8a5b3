const CODES = [
  'FAILED',
  'INVALID',
  'UNSUPPORTED',
  'OUT_OF_MEMORY',
  'DEVICE_LOST',
  'CANCELLED',
  'NOT_FOUND',
  'IO_ERROR',
  'DATA_LOST',
  'OVER_BUDGET',
] as const;

export type ErrorCode = (typeof CODES)[number];

/** A failure that Tenon reports. Every object stays usable after it. */
export class TenonError extends Error {
  override readonly name = 'TenonError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** @internal */
export function errorOf(status: number, message: string): TenonError {
  return new TenonError(CODES[status - 1] ?? 'FAILED', message);
}

/** Throws if `others` has any key, so that a misspelt option is not ignored. */
export function refuseOptions(what: string, others: object): void {
  for (const key in others) throw new TypeError(`${what} has no option "${key}"`);
}

/** @internal */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  return typeof value === 'object' && value !== null
    ? Object.prototype.toString.call(value).slice(8, -1)
    : String(value);
}
