/** Gathers what a report's content names, so that the report then needs nothing that can expire. */
import { LRUCache } from 'lru-cache';
import type { Chart } from '../../chart.ts';
import { blobOf } from '../../data-url.ts';
import { invalidData, KasugaiError, problemOf } from '../../errors.ts';
import type { Handles } from '../handles.ts';
import type { ToolContext } from '../tool.ts';
import { KEPT_REPORTS, MAX_CONTENT_CHARACTERS, MAX_TEXT_CHARACTERS } from './report-limits.ts';
import { picturesOf, takePicture } from './report-picture.ts';
import type { Figure, Report } from './report.ts';

type Args = Pick<Report, 'title' | 'content'> & { format?: Report['format'] };

const CURRENT_VIEW = 'map:';
/** Where Markdown or HTML has an address. */
const FIGURE = /(?<=\]\(\s?<?|\]:\s?|src=["']?)(handle:\w+|map:(?![^\s)"'>]))/gi;
const DATA_URL =
  /(?<=\]\(\s?<?|\]:\s?|src=["']?)data:image\/(?:png|jpeg|webp|gif);base64,[\w+/=]+/gi;
const HTML_DOCUMENT = /^\s*<(!doctype|html)/i;

const NOT_KEPT = new KasugaiError('notFound', {
  en: 'The picture is no longer kept.',
  ja: '画像は保存されていません。',
});

/** What a model has shown, so that the chat can open it again as it was. */
const shown = new WeakMap<Handles, LRUCache<string, Report>>();

function reportsOf({ handles }: ToolContext): LRUCache<string, Report> {
  if (!shown.has(handles)) shown.set(handles, new LRUCache({ max: KEPT_REPORTS }));

  return shown.get(handles)!;
}

function checkLength({ length }: string, limit: number): void {
  if (length <= limit) return;

  const [actual, most] = [length, limit].map((count) => count.toLocaleString('en'));

  throw new KasugaiError('tooLarge', {
    en: `The report has ${actual} characters, and the limit is ${most}. Shorten it, or split it in two.`,
    ja: `資料が長すぎます（${actual} 文字、上限は ${most} 文字）。短くするか、複数に分けてください。`,
  });
}

async function figureAt(
  address: string,
  context: ToolContext,
  isRebuilt: boolean,
): Promise<Figure> {
  if (address === CURRENT_VIEW) {
    // Today's view would pass for the one that the caption describes.
    if (isRebuilt) throw NOT_KEPT;
    await context.permit('captureView', {});

    return takePicture(context);
  }

  const picture = picturesOf(context).get(address);
  if (picture) return picture;
  if (address.startsWith('data:')) return { kind: 'picture', image: blobOf(address) };

  const { format, content } = context.handles.get(address);
  if (format === 'chart')
    return { kind: 'chart', chart: JSON.parse(await content.text()) as Chart };

  throw invalidData(
    `"${address}" is data, not a picture from captureView or a chart from showChart.`,
    `「${address}」は画像でもグラフでもありません。`,
  );
}

async function makeReport(args: Args, context: ToolContext): Promise<Report> {
  const { title, format = HTML_DOCUMENT.test(args.content) ? 'html' : 'markdown' } = args;
  const { reopen } = context;
  /** What each address in the content stands for. */
  const addresses = new Map<string, string>();
  const shorten = (dataUrl: string) => {
    const address = `picture:${addresses.size}`;

    addresses.set(address, dataUrl);

    return address;
  };

  checkLength(args.content, context.trusted ? MAX_CONTENT_CHARACTERS : MAX_TEXT_CHARACTERS);
  const content = context.trusted ? args.content.replace(DATA_URL, shorten) : args.content;
  checkLength(content, MAX_TEXT_CHARACTERS);
  for (const [address] of content.matchAll(FIGURE)) addresses.set(address, address);

  const figures = await Promise.all(
    [...addresses].map(async ([address, target]): Promise<[string, Figure]> => [
      address,
      await figureAt(target, context, !!reopen).catch((error: unknown) => ({
        kind: 'missing',
        problem: problemOf(error),
      })),
    ]),
  );

  return {
    title,
    content,
    format,
    figures: Object.fromEntries(figures),
    sources: reopen ? [] : structuredClone(context.cited()),
    byModel: !context.trusted,
    made: reopen ?? new Date().toISOString(),
    isRebuilt: !!reopen,
  };
}

export async function showReport(args: Args, context: ToolContext) {
  const reports = reportsOf(context);
  const keyOf = (made = '') => `${made} ${args.title}`;
  const report = reports.get(keyOf(context.reopen)) ?? (await makeReport(args, context));

  context.signal.throwIfAborted();
  const warnings = await context.showReport(report);
  if (!context.trusted) reports.set(keyOf(report.made), report);

  return { made: report.made, ...(warnings.length > 0 && { warnings }) };
}
