import { createElement, type IconNode } from 'lucide';
import { guard } from 'lit/directives/guard.js';

/** A decorative Lucide icon. The control around it carries the name. */
export function icon(shape: IconNode) {
  return guard([shape], () => createElement(shape, { class: 'icon', 'aria-hidden': 'true' }));
}
