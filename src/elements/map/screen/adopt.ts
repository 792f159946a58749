import type { CSSResult } from 'lit';

/** Adds styles that arrived after the element's own. A strict policy would refuse a `<style>`. */
export function adopt(root: ShadowRoot, styles: CSSResult[]): void {
  const sheets = styles.map(({ styleSheet }) => styleSheet!);

  root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, ...sheets])];
}
