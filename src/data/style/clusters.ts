import { colord } from 'colord';
import Supercluster from 'supercluster';
import type { ShelterStatus } from '../../shelter.ts';
import type { Marker } from '../contract.ts';
import { perDataset } from '../dataset.ts';
import { anchorInView } from '../geometry/anchor.ts';
import { boxOf } from '../geometry/antimeridian.ts';
import { clamp } from '../geometry/box.ts';
import { EQUATOR_METERS, RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import { POINT } from '../geometry/shapes.ts';
import type { Sight } from '../query/markers.ts';
import { lookAt } from './looks.ts';

/** Points within `radius` px of each other are joined, in a world `extent` px wide at zoom 0. */
const OPTIONS = { radius: 56, extent: 256, maxZoom: 20 };
/** A view toward the horizon holds far more than its middle suggests. */
const MAX_MARKERS = 1_500;
const MIN_ZOOM_IN = 2;
/** A cluster's pin grows with each digit of its count. */
const SIZE = { least: 34, perDigit: 6 };
/** For clusters whose points have colours of their own, none of which speaks for all. */
const NEUTRAL = '#3d4a5c';
/** A count is written in white. */
const MAX_BRIGHTNESS = 0.6;

/** The status that all of a cluster's points have, if they are shelters that agree. */
interface Shared {
  status?: ShelterStatus;
}

interface Index {
  /** Which classes of features it holds. */
  shown: string;
  tree: Supercluster<Shared & { part: number }, Shared>;
}

const SHARING = {
  map: ({ status }: Shared) => ({ status }),
  reduce(all: Shared, { status }: Shared) {
    if (all.status !== status) all.status = undefined;
  },
};

const latest = perDataset((): { index?: Index } => ({}));

function indexOf({ dataset, looks, view }: Sight): Index {
  const { shapes } = dataset;
  const { partKinds, partFeatures } = shapes.arrays;
  const held = latest(dataset);
  const shown = looks.byClass
    .map(({ inks, shelter }) => [inks[POINT].length, shelter?.status])
    .join();
  if (held.index?.shown === shown) return held.index;

  const box = boxOf(view);
  const parts = shapes.parts.filter(
    (part) =>
      partKinds[part] === POINT && lookAt(looks, partFeatures[part]!).inks[POINT].length > 0,
  );
  const tree = new Supercluster<Shared & { part: number }, Shared>({
    ...OPTIONS,
    ...(dataset.shelters?.hasStatus && SHARING),
  }).load(
    Array.from(parts, (part) => {
      const { longitude, latitude } = anchorInView(shapes, part, box)!;
      const geometry = { type: 'Point' as const, coordinates: [longitude, latitude] };
      const status = lookAt(looks, partFeatures[part]!).shelter?.status;

      return { type: 'Feature', geometry, properties: { part, status } };
    }),
  );

  return (held.index = { shown, tree });
}

/** The clusters in view, the largest first, and the point parts that are in none. */
export function clustersOf(sight: Sight): { clusters: Marker[]; singles: number[] } {
  const { key, style, looks, view, metersPerPixel } = sight;
  const { tree } = indexOf(sight);
  const parallel = EQUATOR_METERS * Math.cos(((view[1] + view[3]) / 2) * RADIANS_PER_DEGREE);
  const zoom = Math.log2(parallel / metersPerPixel / OPTIONS.extent);
  const colors = new Set(looks.byClass.map(({ pin }) => pin?.color));
  // A cluster in the colour of an open shelter would hide the closed ones in it.
  const [only] = colors.size === 1 && !sight.dataset.shelters?.hasStatus ? colors : [];
  const color = only && colord(only).brightness() < MAX_BRIGHTNESS ? only : NEUTRAL;
  const opacity = style.opacity * looks.opacity;
  const clusters: Marker[] = [];
  const singles: number[] = [];

  let level = clamp(Math.round(zoom), 0, OPTIONS.maxZoom);
  let found = tree.getClusters(view, level);
  while (found.length > MAX_MARKERS && level > 0) found = tree.getClusters(view, --level);

  for (const { geometry, properties } of found) {
    if ('part' in properties) {
      singles.push(properties.part);
      continue;
    }

    const [longitude, latitude] = geometry.coordinates as [number, number];
    const { point_count: count, cluster_id: id, status } = properties;
    const size = SIZE.least + SIZE.perDigit * String(count).length;
    const parted = tree.getClusterExpansionZoom(id);
    // Points at one place never come apart, so from close by they are shown as they are.
    if (parted > OPTIONS.maxZoom && zoom > OPTIONS.maxZoom - 1) {
      for (const leaf of tree.getLeaves(id, MAX_MARKERS)) singles.push(leaf.properties.part);
      continue;
    }

    clusters.push({
      key,
      index: -1,
      longitude,
      latitude,
      label: '',
      pin: { color, size, opacity },
      ...(status && { status }),
      cluster: {
        count,
        zoom: Math.max(2 ** (Math.min(parted, OPTIONS.maxZoom) - zoom), MIN_ZOOM_IN),
      },
    });
  }

  return { clusters: clusters.sort((a, b) => b.cluster!.count - a.cluster!.count), singles };
}
