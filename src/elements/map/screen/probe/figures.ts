import { html } from 'lit';
import type { Language } from '../../../../language.ts';

const SQUARE_KILOMETER = 1_000_000;

function figure(value: number, unit: string, decimals: number, language: Language) {
  return `${value.toLocaleString(language, { maximumFractionDigits: decimals })}\u00a0${unit}`;
}

/** One entry of a list of figures. */
export const renderFigure = (name: string, value: string) =>
  html`<div>
    <dt>${name}</dt>
    <dd>${value}</dd>
  </div>`;

/** No more exactly than a click on a map can give it. */
export function areaText(squareMeters: number, language: Language): string {
  const large = squareMeters / SQUARE_KILOMETER;

  return Math.round(squareMeters) < SQUARE_KILOMETER
    ? figure(squareMeters, 'm²', squareMeters < 100 ? 1 : 0, language)
    : figure(large, 'km²', large < 100 ? 2 : 0, language);
}
