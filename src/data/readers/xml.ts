import { Parser } from 'htmlparser2';
import { KasugaiError } from '../../errors.ts';
import type { Format } from '../../formats.ts';
import { excerpt } from '../values.ts';
import type { Chunks } from './chunks.ts';
import { checkNesting } from './nesting.ts';
import { piecesOf } from './text-pieces.ts';
import { HEAD_BYTES } from './wrong-file.ts';

/** What one record, and whatever is kept outside the records, may hold: a very long GPS track. */
const MAX_HELD_ELEMENTS = 2_000_000;

const CUT_SHORT = {
  en: 'The file is cut short: its XML ends before its last element is closed.',
  ja: 'ファイルが途中で切れています（XML の要素が閉じられていません）。',
};
const ENTITIES = {
  en: 'The XML declares entities (<!ENTITY>), which can swell without limit and are not read. Remove its DOCTYPE.',
  ja: 'XML に実体宣言（<!ENTITY>）があります。際限なく展開されるおそれがあるため読み込めません。DOCTYPE を削除してください。',
};
const TOO_MANY = {
  en: `One part of the XML has more than the limit of ${MAX_HELD_ELEMENTS.toLocaleString('en')} elements. Split it.`,
  ja: `XML の要素数が上限の ${MAX_HELD_ELEMENTS.toLocaleString('en')} 個を超えています。分割してください。`,
};

export interface Element {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** The text that lies directly in it. */
  text: string;
}

/** Is given each element as it closes, and those around it. True: it need not be kept. */
export type Visitor = (element: Element, ancestors: readonly Element[]) => boolean;

export function childOf(element: Element | undefined, name: string): Element | undefined {
  return element?.children.find((child) => child.name === name);
}

export function childrenOf(element: Element | undefined, name: string): Element[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

/** The trimmed text of a child; undefined if there is no such child. */
export function textIn(element: Element | undefined, name: string): string | undefined {
  return childOf(element, name)?.text.trim();
}

function encodingOf(head: Uint8Array) {
  const start = String.fromCharCode(...head.subarray(0, HEAD_BYTES));
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w-]+)/i.exec(start)?.[1];
  const byMark = { ÿþ: 'UTF-16LE', þÿ: 'UTF-16BE' }[start.slice(0, 2)];
  const encoding = byMark ?? declared?.replace(/^cp932$/i, 'Shift_JIS') ?? 'UTF-8';

  return {
    encoding,
    failure: {
      en: `The file is not ${excerpt(encoding)} text, as its XML says. Save it as UTF-8.`,
      ja: `XML の宣言（${excerpt(encoding)}）どおりの文字コードではありません。UTF-8 で保存し直してください。`,
    },
  };
}

/** Reads XML as it arrives, and returns its root with the elements that `visit` did not take. */
export async function readXml(
  chunks: Chunks,
  format: Format,
  visit: Visitor = () => false,
): Promise<Element | undefined> {
  const document: Element = { name: '', attributes: {}, children: [], text: '' };
  const open = [document];
  const heldBefore: number[] = [];
  let held = 0;

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        checkNesting(open.length);
        heldBefore.push(held);
        if (++held > MAX_HELD_ELEMENTS) throw new KasugaiError('tooLarge', TOO_MANY);

        open.push({ name: name.slice(name.indexOf(':') + 1), attributes, children: [], text: '' });
      },
      ontext(text) {
        open[open.length - 1]!.text += text;
      },
      onclosetag() {
        const element = open.pop()!;
        const before = heldBefore.pop()!;

        if (visit(element, open)) held = before;
        else open[open.length - 1]!.children.push(element);
      },
      onprocessinginstruction(_, declaration) {
        if (declaration.includes('!ENTITY')) throw new KasugaiError('unsupported', ENTITIES);
      },
    },
    { xmlMode: true },
  );

  for await (const piece of piecesOf(chunks, format, encodingOf)) parser.write(piece);
  if (open.length > 1) throw new KasugaiError('invalidData', CUT_SHORT);

  return document.children[0];
}

/** The error for a file that has no XML, or XML of another kind. */
export function notOfKind(kind: string, root?: Element): KasugaiError {
  const found = root ? ` (<${excerpt(root.name)}>)` : '';

  return new KasugaiError('invalidData', {
    en: `This is not a ${kind} file${found}, or it is cut short.`,
    ja: `${kind} 形式のファイルではないか${found}、途中で切れています。`,
  });
}
