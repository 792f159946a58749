// Installs the packages when they are missing or outdated, then builds. Uses Node alone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: 'inherit' });

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  run('npm ci --ignore-scripts --include=dev --loglevel=error');
}
run('npm run --silent build -- --silent');
