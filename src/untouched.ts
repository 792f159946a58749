/** Absent in Node and in old browsers, where the page counts as touched. */
const activation = globalThis.navigator?.userActivation as UserActivation | undefined;

/** Chromium hands `hasBeenActive` on to the next page of a site, so this one needs a touch of its own. */
let isInherited = !!activation?.hasBeenActive && !activation.isActive;

for (const type of isInherited ? ['pointerdown', 'keydown'] : [])
  addEventListener(type, () => (isInherited = false), { capture: true, once: true });

/** Whether the visitor has yet to touch the page. */
export function isUntouched(): boolean {
  isInherited &&= !activation?.isActive;

  return isInherited || activation?.hasBeenActive === false;
}
