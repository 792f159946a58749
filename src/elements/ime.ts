/** Safari ends a composition before the Enter that confirms it, and marks that key only so. */
const IME_KEY_CODE = 229;

/** Whether a key belongs to an input method, and is not meant for the page. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}
