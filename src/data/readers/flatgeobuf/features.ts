import { Feature } from 'flatgeobuf/lib/mjs/flat-geobuf/feature.js';
import type { Dataset } from '../../dataset.ts';
import { NumberList } from '../../geometry/number-list.ts';
import type { ToLonLat } from '../../geometry/vertices.ts';
import { checkCount } from '../binary/limits.ts';
import { Outlines } from '../binary/outlines.ts';
import type { DataFile } from '../file.ts';
import { Flat, FLATGEOBUF } from './flat.ts';
import { FlatGeometry } from './geometry.ts';
import type { Header } from './header.ts';
import { FlatProperties } from './properties.ts';

/** Collects the features of a file, or of some runs in it. */
export class FlatFeatures {
  /** The place of each in the file. */
  readonly ordinals = new NumberList();
  private readonly outlines: Outlines;
  private readonly properties: FlatProperties;

  constructor(
    file: DataFile,
    private readonly header: Header,
    toLonLat?: ToLonLat,
  ) {
    this.outlines = new Outlines(file.signal, toLonLat);
    this.properties = new FlatProperties(header.columns);
  }

  /** Adds the features that `bytes` hold in full, the first at `ordinal`. Gives their length. */
  async add(bytes: Uint8Array, ordinal = this.ordinals.length): Promise<number> {
    const { outlines, properties, ordinals } = this;
    const flat = new Flat(bytes);
    const geometry = new FlatGeometry(this.header.geometryType);
    let at = 0;

    function takeTurn(): void {
      for (let end = flat.endOf(at); end <= bytes.length; end = flat.endOf(at)) {
        if (outlines.isTurnOver) return;

        const feature = Feature.getSizePrefixedRootAsFeature(flat.at(at));
        const table = feature.geometry();

        properties.add(flat, feature.propertiesArray(), end);
        outlines.add(table ? geometry.moveTo(table, end - at) : undefined, ordinal);
        ordinals.push(ordinal++);
        at = end;
      }
    }

    for (;;) {
      FLATGEOBUF.decoding(takeTurn);
      checkCount(outlines.count, 'rows');
      if (!outlines.isTurnOver) return at;

      await outlines.pause();
    }
  }

  finish(): Dataset {
    return { ...this.outlines.finish(), attributes: this.properties.finish() };
  }
}
