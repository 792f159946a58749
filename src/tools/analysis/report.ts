import * as v from 'valibot';
import type { Chart } from '../../chart.ts';
import type { LegendEntry } from '../../data/contract.ts';
import type { Problem } from '../../errors.ts';
import type { Citation } from '../../evidence.ts';
import type { Phrase } from '../../language.ts';
import { text } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';

const MAX_TITLE_LENGTH = 200;

export interface Picture {
  kind: 'picture';
  image: Blob;
  /** The rest is known of a picture of the map. */
  credits?: string[];
  legend?: { title: string; entries: LegendEntry[] }[];
  hasHighlight?: boolean;
  /** Each is about a layer that was switched on, and is not in the picture. */
  absences?: Phrase[];
  sources?: Citation[];
}

export type Figure =
  Picture | { kind: 'chart'; chart: Chart } | { kind: 'missing'; problem: Problem };

export interface Report {
  title: string;
  /** Not yet sanitised. */
  content: string;
  format: 'markdown' | 'html';
  /** By the address that the content gives each as an image. Those that it does not place follow it. */
  figures: Record<string, Figure>;
  /** Those of the figures are added when it is shown. */
  sources: Citation[];
  byModel: boolean;
  /** ISO 8601. */
  made: string;
  /** Made again from its text, when its figures and sources were no longer kept. */
  isRebuilt?: boolean;
}

const captureView = defineTool({
  name: 'captureView',
  group: 'report',
  description:
    'Take a picture of the map, with legend and credits, for a report. Needed only for a view that will change before showReport.',
  input: {},
  run: async (_, context) => (await import('./report-picture.ts')).captureView(context),
  caption: () => ({ en: 'Took a picture of the map', ja: '地図を画像にしました' }),
});

const showReport = defineTool({
  name: 'showReport',
  group: 'report',
  description:
    'Show a report or briefing that the person can read, print and download. In content, ![caption](map:) is the map as it now is; ![caption](handle:…) is a picture from captureView or a chart from showChart; [text](view:latitude,longitude[,camera height m]) flies the map there. Other images and all styling are dropped. Title, date and sources are added for you.',
  input: {
    title: v.pipe(text, v.maxLength(MAX_TITLE_LENGTH)),
    content: v.pipe(v.string(), v.regex(/\S/, 'Must not be empty')),
    format: v.optional(v.picklist(['markdown', 'html'])),
  },
  api: { params: ['...'], outcome: ({ ok }) => ({ ok }) },
  run: async (args, context) => (await import('./report-making.ts')).showReport(args, context),
  caption: (_, { title }) => ({
    en: `Showed the report “${title}”`,
    ja: `資料「${title}」を表示しました`,
  }),
});

export const reportTools: Tool[] = [captureView, showReport];
