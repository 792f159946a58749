/** Text that a spreadsheet must neither run nor reinterpret, and the way back from it. */

/** Excel also starts a formula at the full-width signs. Apostrophes count, so that none is lost. */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;
const HARMLESS = /^(-\d+(\.\d+)?(e[+-]\d+)?|[-－])$/;
/** Read as numbers, these lose zeros or digits; house numbers such as 1-2-3 become dates. */
const CODE = /^(-?(0\d+(\.\d+)?|\d{12,})|\d+e\d+|\d{1,4}[-/]\d{1,2}|\d{1,3}([-/]\d{1,4}){2})$/i;

/** An apostrophe before what would run as a formula; a tab, which does not show, after a code. */
export function guarded(text: string): string {
  if (CODE.test(text)) return `${text}\t`;

  return FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
}

/** A cell without the spaces around it, and without the apostrophe that kept it from running. */
export function unguarded(cell: string): string {
  return (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell).trim();
}
