// An app outside the checkout. Usage: installed.mjs MODEL INPUT PLUGIN_DIR. It saves results from before and after a kill.
import { execFileSync } from 'node:child_process';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

import { Host, Session, Tensor } from 'tenon';

if (createRequire(import.meta.url)('tenon').Tensor !== Tensor) throw new Error('import and require differ');

// The list goes through a file, since under Wine a program that wmic starts would keep a pipe open.
function workersOnWindows() {
  const stdio = ['ignore', openSync('processes', 'w'), 'ignore'];
  execFileSync('wmic', ['process', 'get', 'Name,ParentProcessId,ProcessId'], { stdio });
  return readFileSync('processes', 'utf16le').match(new RegExp(`(?<=tenon-worker.exe +${process.pid} +)\\d+`, 'g'));
}

const [model, input, pluginDir] = process.argv.slice(2);
const host = await Host.create({
  pluginDirs: [pluginDir],
  config: 'backends: {vulkan: {enabled: no}, opencl: {enabled: no}}',
});
await host.devices();
const session = await Session.create(host, model, { backend: 'spare' });
const inputs = { [session.inputs[0].name]: await Tensor.load(input) };
await Object.values(await session.run(inputs))[0].save('before.npy');

const loss = new Promise((resolve) => host.onEvent((event) => event.kind === 'deviceLost' && resolve(event)));
const children =
  process.platform === 'win32'
    ? workersOnWindows()
    : readdirSync('/proc/self/task').flatMap(
        (task) => readFileSync(`/proc/self/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
      );
for (const child of children) process.kill(Number(child), 'SIGKILL');
await Object.values(await session.run(inputs))[0].save('after.npy');
console.log((await loss).backend);
