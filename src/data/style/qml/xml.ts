import { Parser } from 'htmlparser2';
import { KasugaiError } from '../../../errors.ts';
import { MAX_DEPTH } from './limits.ts';

export interface Node {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Node[];
  text: string;
}

export function node(
  name: string,
  attributes: Node['attributes'] = {},
  children: Node[] = [],
): Node {
  return { name, attributes, children, text: '' };
}

export const childrenOf = (parent: Node | undefined, name: string) =>
  parent?.children.filter((one) => one.name === name) ?? [];

/** The first element down a path of names. */
export function child(parent: Node | undefined, ...path: string[]): Node | undefined {
  return path.reduce((at, name) => at?.children.find((one) => one.name === name), parent);
}

/** The document's root, if that is called `root`. No entity is defined and nothing is fetched. */
export function parseXml(text: string, root: string): Node {
  const open = [node('')];
  let isCutOff = false;
  let isAtEnd = false;

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = node(name.replace(/^svg:/, ''), attributes);

        open.at(-1)!.children.push(element);
        if (open.push(element) <= MAX_DEPTH) return;

        throw new KasugaiError('tooLarge', {
          en: `Its elements are nested more than ${MAX_DEPTH} deep.`,
          ja: `要素の入れ子が ${MAX_DEPTH} 段を超えています。`,
        });
      },
      ontext: (piece) => (open.at(-1)!.text += piece),
      onclosetag() {
        open.pop();
        isCutOff ||= isAtEnd;
      },
    },
    { xmlMode: true },
  );
  parser.write(text);
  isAtEnd = true;
  parser.end();

  const found = child(open[0], root);
  if (found && !isCutOff) return found;

  throw new KasugaiError(
    'invalidData',
    found
      ? { en: 'The file is cut off.', ja: 'ファイルが途中で切れています。' }
      : { en: `It is not a <${root}> document.`, ja: `<${root}> の文書ではありません。` },
  );
}
