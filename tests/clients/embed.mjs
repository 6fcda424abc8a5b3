// An app of transformers.js's. It prints the embeddings of two sentences, by the model in models/minilm.
import { env, pipeline } from '@huggingface/transformers';

Object.assign(env, { localModelPath: 'models', allowRemoteModels: false });
const embed = await pipeline('feature-extraction', 'minilm', { dtype: 'fp32' });
const sentences = ['The cat sat on the windowsill.', 'Interest rates rose on Thursday.'];
console.log(JSON.stringify((await embed(sentences, { pooling: 'mean', normalize: true })).tolist()));
