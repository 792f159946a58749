/** Makes 3D Tiles of box buildings, written as PLATEAU's are: b3dm, CESIUM_RTC and a JSON batch table. */
import draco3d from 'draco3d';
import { MeshoptEncoder } from 'meshoptimizer';
import { degrees, radians, toVector } from '../../src/ellipsoid.ts';

const [FLOAT, UNSIGNED_SHORT] = [5126, 5123];
const TYPES = { POSITION: 'VEC3', NORMAL: 'VEC3', TEXCOORD_0: 'VEC2' };
const WIDTHS = { VEC3: 3, VEC2: 2, SCALAR: 1 };

/** Four buildings 30 m wide, around the middle. `east` and `north` are metres from there. */
export const BLOCK = [
  ['市役所', '官公庁施設', 40, -30, 30],
  ['中央病院', '文教厚生施設', 30, 30, 30],
  ['田中商店', '商業施設', 10, -30, -30],
  ['駅前ビル', '商業施設', 20, 30, -30],
].map(([name, usage, height, east, north], at) => ({
  east,
  north,
  height,
  properties: {
    gml_id: `bldg_${at}`,
    名称: name,
    用途: usage,
    'bldg:measuredHeight': height,
    attributes: { 建物利用現況: { 地上階数: height / 5 }, 洪水浸水想定: [{ 浸水深: at / 2 }] },
  },
}));

/** The position that lies so many metres from a place. */
export function beside({ latitude, longitude }, east, north) {
  const metersTo = (to) =>
    Math.hypot(...toVector(to).map((one, at) => one - toVector({ latitude, longitude })[at]));

  return {
    latitude: latitude + (north * 1e-5) / metersTo({ latitude: latitude + 1e-5, longitude }),
    longitude: longitude + (east * 1e-5) / metersTo({ latitude, longitude: longitude + 1e-5 }),
  };
}

/** A tile's `transform` that stands a model, east, north and up, on a place. */
export function transformTo({ latitude, longitude, height = 0 }) {
  const [lat, lon] = [radians(latitude), radians(longitude)];
  const { sin, cos } = Math;

  return [
    [-sin(lon), cos(lon), 0, 0],
    [-sin(lat) * cos(lon), -sin(lat) * sin(lon), cos(lat), 0],
    [cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat), 0],
    [...toVector({ latitude, longitude }, height), 1],
  ].flat();
}

function meshOf(buildings, place, idName) {
  const frame = transformTo(place);
  const turned = (local) =>
    [0, 1, 2].map((row) => local.reduce((sum, one, at) => sum + one * frame[at * 4 + row], 0));
  const yUp = ([x, y, z]) => [x, z, -y];
  const mesh = { POSITION: [], NORMAL: [], TEXCOORD_0: [], [idName]: [] };
  const indices = [];

  buildings.forEach(({ east = 0, north = 0, width = 30, height = 20 }, id) => {
    for (const [axis, sign] of [0, 1, 2].flatMap((one) => [
      [one, 1],
      [one, -1],
    ])) {
      const turn = (values) => [0, 1, 2].map((at) => values[(at - axis + 3) % 3]);

      indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => mesh[idName].length + corner));
      for (const [u, v] of [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ]) {
        const [x, y, z] = turn([sign, u * sign, v]);

        mesh.POSITION.push(
          ...yUp(turned([east + (x * width) / 2, north + (y * width) / 2, ((z + 1) * height) / 2])),
        );
        mesh.NORMAL.push(...yUp(turned(turn([sign, 0, 0]))));
        mesh.TEXCOORD_0.push(0.5, 0.5);
        mesh[idName].push(id);
      }
    }
  });

  return { mesh, indices };
}

const padded = (bytes, fill = 0, before = 0) =>
  Buffer.concat([bytes, Buffer.alloc((8 - ((bytes.length + before) % 8)) % 8, fill)]);
const json = (value, before) => padded(Buffer.from(JSON.stringify(value)), ' ', before);
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const words = (...values) => bytesOf(Uint32Array.from(values));

async function dracoOf(mesh, indices) {
  const draco = await draco3d.createEncoderModule({});
  const [builder, encoded, out] = [
    new draco.MeshBuilder(),
    new draco.Mesh(),
    new draco.DracoInt8Array(),
  ];
  const encoder = new draco.Encoder();
  const kinds = { POSITION: draco.POSITION, NORMAL: draco.NORMAL, TEXCOORD_0: draco.TEX_COORD };

  builder.AddFacesToMesh(encoded, indices.length / 3, Uint32Array.from(indices));
  const attributes = Object.entries(mesh).map(([name, values]) => {
    const width = WIDTHS[TYPES[name] ?? 'SCALAR'];

    return [
      name,
      builder.AddFloatAttributeToMesh(
        encoded,
        kinds[name] ?? draco.GENERIC,
        values.length / width,
        width,
        Float32Array.from(values),
      ),
    ];
  });
  encoder.SetAttributeQuantization(draco.POSITION, 14);
  encoder.SetAttributeQuantization(draco.NORMAL, 10);
  const length = encoder.EncodeMeshToDracoBuffer(encoded, out);

  return {
    bytes: Buffer.from(Array.from({ length }, (_, at) => out.GetValue(at))),
    attributes: Object.fromEntries(attributes),
  };
}

/** Collects a glTF's buffer and the extensions that it cannot be read without. */
function gltfWriter() {
  const gltf = {
    asset: { version: '2.0' },
    bufferViews: [],
    accessors: [],
    extensions: {},
    extensionsUsed: [],
  };
  const parts = [];
  const offset = () => parts.reduce((sum, { length }) => sum + length, 0);

  return {
    gltf,
    view(bytes) {
      const view = { buffer: 0, byteOffset: offset(), byteLength: bytes.length };

      parts.push(padded(bytes));

      return gltf.bufferViews.push(view) - 1;
    },
    use(name, value) {
      if (!gltf.extensionsUsed.includes(name)) gltf.extensionsUsed.push(name);

      return { [name]: value };
    },
    glb() {
      const buffers = [{ byteLength: offset() }, ...(gltf.buffers ?? [])];
      const [text, binary] = [json({ ...gltf, buffers }, 4), Buffer.concat(parts)];

      return Buffer.concat([
        Buffer.from('glTF'),
        words(2, 28 + text.length + binary.length, text.length),
        Buffer.from('JSON'),
        text,
        words(binary.length),
        Buffer.from('BIN\0'),
        binary,
      ]);
    },
  };
}

function addMetadata({ gltf, view, use }, table, count) {
  const [types, columns] = [{}, {}];

  for (const [field, values] of Object.entries(table)) {
    const texts = values.map((one) =>
      Buffer.from(typeof one === 'string' ? one : JSON.stringify(one)),
    );
    let end = 0;

    [types[field], columns[field]] = values.every((one) => typeof one === 'number')
      ? [
          { type: 'SCALAR', componentType: 'FLOAT64' },
          { values: view(bytesOf(Float64Array.from(values))) },
        ]
      : [
          { type: 'STRING' },
          {
            values: view(Buffer.concat(texts)),
            stringOffsets: view(words(0, ...texts.map(({ length }) => (end += length)))),
          },
        ];
  }
  gltf.extensions = use('EXT_structural_metadata', {
    schema: { id: 'test', classes: { building: { properties: types } } },
    propertyTables: [{ class: 'building', count, properties: columns }],
  });
}

async function meshoptView({ gltf, view, use }, values, byteStride) {
  await MeshoptEncoder.ready;

  const count = values.length / byteStride;
  const at = view(
    Buffer.from(MeshoptEncoder.encodeGltfBuffer(values, count, byteStride, 'ATTRIBUTES')),
  );
  const extensions = use('EXT_meshopt_compression', {
    ...gltf.bufferViews[at],
    byteStride,
    count,
    mode: 'ATTRIBUTES',
  });

  gltf.buffers = [
    { byteLength: values.length, extensions: use('EXT_meshopt_compression', { fallback: true }) },
  ];
  gltf.bufferViews[at] = { buffer: 1, byteLength: values.length, byteStride, extensions };

  return at;
}

/**
 * One tile of `buildings` around `place`. `format` is `b3dm`, `draco` (b3dm) or `meshopt` (the glTF of
 * 3D Tiles 1.1). `color` is linear, from 0 to 1. `image` is a texture: a URL, or the bytes of a WebP.
 */
export async function tileOf(
  place,
  buildings,
  { format = 'b3dm', color = [1, 1, 1], image, copyright } = {},
) {
  const isGltf = format === 'meshopt';
  const { mesh, indices } = meshOf(buildings, place, isGltf ? '_FEATURE_ID_0' : '_BATCHID');
  const writer = gltfWriter();
  const { gltf, view, use } = writer;
  const center = toVector(place, place.height);
  const fields = [...new Set(buildings.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const table = Object.fromEntries(
    fields.map((field) => [field, buildings.map(({ properties }) => properties[field] ?? null)]),
  );
  const primitive = { attributes: {}, material: 0 };
  const surface = { baseColorFactor: [...color, 1], metallicFactor: 0 };
  const draco = format === 'draco' && (await dracoOf(mesh, indices));

  for (const [name, values] of Object.entries(mesh)) {
    const type = TYPES[name] ?? 'SCALAR';
    const bytes = bytesOf(Float32Array.from(values));
    const ends = (pick) =>
      [0, 1, 2].map((axis) =>
        values.filter((_, at) => at % 3 === axis).reduce((a, b) => pick(a, b)),
      );
    const isPacked = isGltf && name === 'POSITION';

    primitive.attributes[name] = gltf.accessors.length;
    gltf.accessors.push({
      ...(!draco && { bufferView: isPacked ? await meshoptView(writer, bytes, 12) : view(bytes) }),
      ...(name === 'POSITION' && { min: ends(Math.min), max: ends(Math.max) }),
      componentType: FLOAT,
      type,
      count: values.length / WIDTHS[type],
    });
  }
  primitive.indices = gltf.accessors.length;
  gltf.accessors.push({
    ...(!draco && { bufferView: view(bytesOf(Uint16Array.from(indices))) }),
    componentType: UNSIGNED_SHORT,
    type: 'SCALAR',
    count: indices.length,
  });
  if (draco)
    primitive.extensions = use('KHR_draco_mesh_compression', {
      bufferView: view(draco.bytes),
      attributes: draco.attributes,
    });
  if (image) {
    const isNamed = typeof image === 'string';

    surface.baseColorTexture = { index: 0 };
    gltf.images = [isNamed ? { uri: image } : { bufferView: view(image), mimeType: 'image/webp' }];
    gltf.textures = [
      isNamed ? { source: 0 } : { extensions: use('EXT_texture_webp', { source: 0 }) },
    ];
  }
  Object.assign(gltf, {
    asset: { version: '2.0', copyright },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, ...(isGltf && { translation: [center[0], center[2], -center[1]] }) }],
    meshes: [{ primitives: [primitive] }],
    materials: [{ pbrMetallicRoughness: surface }],
  });

  if (isGltf) {
    primitive.extensions = use('EXT_mesh_features', {
      featureIds: [{ featureCount: buildings.length, attribute: 0, propertyTable: 0 }],
    });
    addMetadata(writer, table, buildings.length);

    return writer.glb();
  }
  gltf.extensions = use('CESIUM_RTC', { center });

  const body = [json({ BATCH_LENGTH: buildings.length }, 28), json(table), writer.glb()];
  const size = body.reduce((sum, { length }) => sum + length, 28);

  return Buffer.concat([
    Buffer.from('b3dm'),
    words(1, size, body[0].length, 0, body[1].length, 0),
    ...body,
  ]);
}

function volumeOf(place, buildings) {
  const extreme = (pick, of) =>
    buildings
      .map(({ east = 0, north = 0, width = 30, height = 20 }) =>
        of({ east, north, half: width / 2, height }),
      )
      .reduce((a, b) => pick(a, b));
  const low = beside(
    place,
    extreme(Math.min, (one) => one.east - one.half),
    extreme(Math.min, (one) => one.north - one.half),
  );
  const high = beside(
    place,
    extreme(Math.max, (one) => one.east + one.half),
    extreme(Math.max, (one) => one.north + one.half),
  );
  const base = place.height ?? 0;

  return {
    region: [
      ...[low.longitude, low.latitude, high.longitude, high.latitude].map(radians),
      base,
      base + extreme(Math.max, (one) => one.height),
    ],
  };
}

export const bboxOfTileset = ({ root }) => root.boundingVolume.region.slice(0, 4).map(degrees);

/**
 * Routes for `startSite`: `<folder>tileset.json`, and a tile `<folder>0.b3dm`, `1.b3dm` ... for each list
 * of buildings in `tiles`. `place` is `{latitude, longitude, height}`, the height of the buildings'
 * base over the ellipsoid. A building is `{east, north, width, height, properties}`, in metres.
 * Roofs are drawn in exactly `color`, white by default.
 */
export async function tilesetRoutes(folder, place, { tiles = [BLOCK], ...options } = {}) {
  const isGltf = options.format === 'meshopt';
  const names = tiles.map((_, at) => `${at}.${isGltf ? 'glb' : 'b3dm'}`);
  const children = tiles.map((buildings, at) => ({
    boundingVolume: volumeOf(place, buildings),
    geometricError: 0,
    content: { uri: names[at] },
  }));
  const root = {
    boundingVolume: volumeOf(place, tiles.flat()),
    geometricError: 1000,
    refine: 'ADD',
    children,
  };
  const routes = {
    [`${folder}tileset.json`]: {
      asset: { version: isGltf ? '1.1' : '1.0' },
      geometricError: 1000,
      root,
    },
  };

  for (const [at, buildings] of tiles.entries())
    routes[folder + names[at]] = await tileOf(place, buildings, options);

  return routes;
}
