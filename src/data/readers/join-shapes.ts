import { Shapes, type ShapeArrays } from '../geometry/shapes.ts';

type Numbers = Float64Array | Uint32Array | Uint8Array;
type ArrayName = Exclude<keyof ShapeArrays, 'verbatim' | 'wasProjected'>;

/** The features of several `Shapes`, one after another. */
export function joinShapes(list: Shapes[]): Shapes {
  const all = list.map(({ arrays }) => arrays);

  /** `counted` is how many of the items that the values point to are in one table. */
  function join<T extends Numbers>(
    Type: new (length: number) => T,
    name: ArrayName,
    counted: (arrays: ShapeArrays) => number = () => 0,
  ): T {
    // A table's closing total is overwritten by the equal first start of the next.
    const overlap = name.endsWith('Start') ? 1 : 0;
    const joined = new Type(all.reduce((sum, one) => sum + one[name].length - overlap, overlap));
    let at = 0;
    let offset = 0;

    for (const arrays of all) {
      const values: Numbers = arrays[name];

      joined.set(offset === 0 ? values : values.map((value) => value + offset), at);
      at += values.length - overlap;
      offset += counted(arrays);
    }

    return joined;
  }

  const longitudes = join(Float64Array, 'longitudes');
  const hasHeights = all.some(({ heights }) => heights.length > 0);
  const heights = new Float64Array(hasHeights ? longitudes.length : 0).fill(NaN);
  const verbatim: ShapeArrays['verbatim'] = new Map();
  let [vertex, feature] = [0, 0];

  for (const arrays of all) {
    if (hasHeights) heights.set(arrays.heights, vertex);
    for (const [own, geometry] of arrays.verbatim) verbatim.set(feature + own, geometry);
    vertex += arrays.longitudes.length;
    feature += arrays.isMulti.length;
  }

  return new Shapes({
    longitudes,
    latitudes: join(Float64Array, 'latitudes'),
    heights,
    vertexStart: join(Uint32Array, 'vertexStart', (one) => one.longitudes.length),
    ringStart: join(Uint32Array, 'ringStart', (one) => one.vertexStart.length - 1),
    partStart: join(Uint32Array, 'partStart', (one) => one.partKinds.length),
    partKinds: join(Uint8Array, 'partKinds'),
    partFeatures: join(Uint32Array, 'partFeatures', (one) => one.isMulti.length),
    partBoxes: join(Float64Array, 'partBoxes'),
    isMulti: join(Uint8Array, 'isMulti'),
    verbatim,
    wasProjected: all.some(({ wasProjected }) => wasProjected),
  });
}
