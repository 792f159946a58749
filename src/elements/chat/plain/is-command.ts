/** A message that starts with a slash, of either width, never reaches a model. */
export function isCommand(message: string): boolean {
  return /^[/／]/.test(message);
}
