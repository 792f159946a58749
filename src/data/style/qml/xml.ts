import { Parser } from 'htmlparser2';
import { KasugaiError } from '../../../errors.ts';
import { childOf, childrenOf, type Element } from '../../readers/xml.ts';
import { MAX_DEPTH } from './limits.ts';

export { childrenOf };
export type Node = Element;

export function node(
  name: string,
  attributes: Node['attributes'] = {},
  children: Node[] = [],
): Node {
  return { name, attributes, children, text: '' };
}

/** The first element down a path of names. */
export function child(parent: Node | undefined, ...path: string[]): Node | undefined {
  return path.reduce(childOf, parent);
}

/**
 * The document's root, if that is called `root`. Drawing programs declare entities in their SVGs, so
 * unlike in a data file those are allowed, though never expanded.
 */
export function parseXml(text: string, root: string): Node {
  const open = [node('')];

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
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  parser.write(text);

  const found = child(open[0], root);
  const depth = open.length;
  // This closes whatever the text left open, even a tag that it only began.
  parser.end();

  const isCutOff = open.length < depth;
  if (found && !isCutOff) return found;

  throw new KasugaiError(
    'invalidData',
    found
      ? { en: 'The file is cut off.', ja: 'ファイルが途中で切れています。' }
      : { en: `It is not a <${root}> document.`, ja: `<${root}> の文書ではありません。` },
  );
}
