// onnxruntime-common has a second copy for ES modules. onnxruntime-node uses the first, which is served before this waits.
import { register } from './index.js';

export { backend, hostFor, register } from './index.js';

const common = await import('onnxruntime-common').catch(() => undefined);
if (common !== undefined) register(common);
