import { resolve } from 'node:path';
import { defaultReporter } from '@web/test-runner';
import { chromeLauncher } from '@web/test-runner-chrome';
import { sendKeysPlugin, sendMousePlugin } from '@web/test-runner-commands/plugins';
import { build } from 'esbuild';
import { CHROMIUM_FLAGS, chromiumPath } from './scripts/chromium.js';

/** Bundles each test with the source and the packages that it imports. */
const bundleTests = {
  name: 'bundle-tests',
  async serve({ path }) {
    if (!path.endsWith('.browser.js')) return;

    const { outputFiles } = await build({
      entryPoints: [resolve(`.${path}`)],
      bundle: true,
      format: 'esm',
      sourcemap: 'inline',
      conditions: ['production'],
      external: ['/dist/*', '/__web-dev-server__*'],
      write: false,
    });

    return outputFiles[0].text;
  },
};

export default {
  files: 'test/**/*.browser.js',
  concurrency: 1,
  hostname: '127.0.0.1',
  plugins: [bundleTests, sendKeysPlugin(), sendMousePlugin()],
  reporters: [defaultReporter({ reportTestProgress: true })],
  testFramework: { config: { timeout: 60_000 } },
  browsers: [
    chromeLauncher({ launchOptions: { executablePath: chromiumPath(), args: CHROMIUM_FLAGS } }),
  ],
};
