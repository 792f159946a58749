import type { Kernel } from './kernel.ts';
import { LOCATION_KERNELS } from './location/kernels.ts';
import { OVERLAY_KERNELS } from './overlay/kernels.ts';

/** Each loads its module, whose `run` is a `Kernel`. */
export const KERNELS = { ...LOCATION_KERNELS, ...OVERLAY_KERNELS };

export type KernelName = keyof typeof KERNELS;

type SignatureOf<Name extends KernelName> = (typeof KERNELS)[Name] extends () => Promise<{
  run: Kernel<infer Options, infer Facts>;
}>
  ? { options: Options; facts: Facts }
  : never;

export type OptionsOf<Name extends KernelName> = SignatureOf<Name>['options'];
export type FactsOf<Name extends KernelName> = SignatureOf<Name>['facts'];
