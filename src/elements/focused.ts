/** The element that has the focus, however deep in shadow roots it lies. */
export function focusedElement(root: DocumentOrShadowRoot = document): Element | null {
  const element = root.activeElement;

  return (element?.shadowRoot && focusedElement(element.shadowRoot)) ?? element;
}

/** Whether the focus is in a text field with something in it. */
export function isTyping(): boolean {
  const field = focusedElement();

  return !!field?.matches('textarea, input:read-write') && (field as HTMLInputElement).value !== '';
}
