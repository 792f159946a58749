/** Makes a link to the map as it is, and says what that link cannot carry. */
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { notFound } from '../../names.ts';
import type { Pose } from '../../project/camera.ts';
import type { Layer } from '../../project/model.ts';
import { overridesOf, type Override } from '../../project/overrides.ts';
import { pack } from '../../project/share-changes.ts';
import { writeShareLink } from '../../project/share-link.ts';
import { layersOf } from '../../project/state.ts';
import type { ToolContext } from '../tool.ts';
import { listing } from './listing.ts';
import { isMark } from './marking.ts';
import { hasSecret } from '../../project/secrets.ts';
import { holdsSecret, subjectsOf, toolFor } from './rules.ts';

const LEFT_OUT = {
  held: { en: 'Files and drawings on this device', ja: 'この端末のファイル・作図' },
  computed: { en: 'Results of analyses', ja: '分析の結果' },
  geocoded: { en: 'Positions looked up from addresses', ja: '住所から求めた位置' },
  secret: { en: 'What needs a key or a password', ja: 'キーやパスワードが必要なもの' },
  text: { en: "Edits of the project's text", ja: 'プロジェクトの設定の直接編集' },
  query: { en: "This page's parameters", ja: 'このページの URL パラメーター' },
  all: {
    en: 'All layers and settings: they are too much for a link, so it has only the camera',
    ja: 'レイヤーと表示の設定すべて（量が多すぎるため、視点だけを共有します）',
  },
};

const titlesOf = (layers: Layer[]) => layers.map(({ title }) => title);

function stateLeftOut({ store: { state } }: ToolContext): Phrase[] {
  const layers = layersOf(state);
  const held = layers.filter(({ type }) => type === 'data');
  const isGeocoded = ({ source }: Layer) => source.kind === 'vector' && source.data.geocoded;

  return [
    ...listing(LEFT_OUT.held, titlesOf(held.filter(({ made }) => !made))),
    ...listing(LEFT_OUT.computed, titlesOf(held.filter(({ made }) => made))),
    ...listing(
      LEFT_OUT.geocoded,
      titlesOf(layers.filter((one) => !held.includes(one) && isGeocoded(one))),
    ),
  ];
}

async function changesOf(context: ToolContext) {
  const { store, link } = context;
  const isMarking = (edit: Override) =>
    edit.kind === 'option' && (isMark(edit.value) || (edit.key === 'updated' && !!link.opened));
  const overrides = overridesOf(link.opened?.file ?? store.site, store.state);
  const all = overrides.edits.filter((edit) => !isMarking(edit));
  const edits = all.filter((edit) => toolFor(edit) && !holdsSecret(edit));
  const changes = edits.length > 0 ? await pack({ ...overrides, edits }) : '';
  // The title of any other line may be the secret itself.
  const others = all.filter((edit) => !toolFor(edit));

  return {
    changes,
    leftOut: [
      ...(changes === undefined ? [LEFT_OUT.all] : []),
      ...stateLeftOut(context),
      ...listing(
        LEFT_OUT.secret,
        subjectsOf(all.filter((edit) => toolFor(edit) && holdsSecret(edit))),
      ),
      ...(others.length > 0 ? [LEFT_OUT.text] : []),
    ],
  };
}

/** A site without a list cannot tell which projects the page at its `shareBase` has. */
async function isAnother(id: string, { projects }: ToolContext): Promise<boolean> {
  const listed = await projects.list();
  const found = listed.find((one) => one.id === id);
  if (found || !projects.id) return !found?.selected;

  throw notFound(
    { en: 'project', ja: 'プロジェクト' },
    id,
    listed.map((one) => one.id),
  );
}

/** A link to another project has only the camera. */
export async function linkTo(pose: Pose, project: string | undefined, context: ToolContext) {
  const { link, note } = context;
  const isElsewhere = project !== undefined && (await isAnother(project, context));
  const { changes, leftOut } = isElsewhere
    ? { changes: '', leftOut: [] }
    : await changesOf(context);
  const { base, dropped } = link.base();
  const kasc = base.searchParams.get('kasc');

  if (!/^https?:/.test(base.protocol)) {
    throw new KasugaiError('unavailable', {
      en: 'This page has no address that a link could open. The site has to set "shareBase".',
      ja: 'このページには共有できる URL がありません。サイト設定の shareBase が必要です。',
    });
  }
  if (kasc && hasSecret(kasc)) {
    base.searchParams.delete('kasc');
    leftOut.push(...listing(LEFT_OUT.secret, [new URL(kasc).host]));
  }
  leftOut.push(...listing(LEFT_OUT.query, dropped));

  // The screen shows these whatever a model goes on to say.
  const subject = { en: 'Not in the link', ja: 'リンクに含まれないもの' }[context.language()];
  note({ findings: leftOut.map((text) => ({ subject, text, tone: 'unknown' })) });

  return {
    url: writeShareLink(base, { pose, changes, project: isElsewhere ? project : undefined }),
    leftOut: leftOut.map(({ en }) => en),
  };
}
