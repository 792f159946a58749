const HEADER_BYTES = 127;
const TILE_TYPES = { mvt: 1, png: 2 };

function varint(value) {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** A version 3 archive in which every tile up to `maxZoom` is `tile`. */
export function pmtilesOf(tile, { type = 'png', maxZoom = 14, bbox = [-180, -85, 180, 85] } = {}) {
  const tiles = (4 ** (maxZoom + 1) - 1) / 3;
  // One entry: its count, first id, run length, byte length, and offset plus one.
  const directory = Buffer.from([1, 0, tiles, tile.length, 1].flatMap(varint));
  const header = Buffer.alloc(HEADER_BYTES);
  const tileAt = HEADER_BYTES + directory.length;
  const numbers = [
    HEADER_BYTES,
    directory.length,
    tileAt,
    0,
    tileAt,
    0,
    tileAt,
    tile.length,
    tiles,
    1,
    1,
  ];

  header.write('PMTiles\x03');
  numbers.forEach((value, place) => header.writeBigUInt64LE(BigInt(value), 8 + place * 8));
  header.set([1, 1, 1, TILE_TYPES[type], 0, maxZoom], 96);
  bbox.forEach((degrees, place) => header.writeInt32LE(Math.round(degrees * 1e7), 102 + place * 4));

  return Buffer.concat([header, directory, tile]);
}
