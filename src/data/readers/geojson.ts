import { KasugaiError } from '../../errors.ts';
import { ObjectAttributes } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { HALF_TURN, POLE } from '../geometry/antimeridian.ts';
import { isGeometryType, ShapesBuilder } from '../geometry/builder.ts';
import { OutOfRange } from '../geometry/vertices.ts';
import { excerpt, isRecord, textOf } from '../values.ts';
import { definitionOf } from './crs-definition.ts';
import { CONVERT_ADVICE, isWgs84 } from './crs.ts';
import { Findings, type Numbering } from './findings.ts';
import { JsonBatches } from './json-batches.ts';
import type { Reader } from './reader.ts';
import { refuseWrongFile } from './wrong-file.ts';

/** Bytes are decoded in pieces this large, so that batches stay small whatever the network gives. */
const PIECE_BYTES = 64 * 1024;
const TABLE_HEADER = /^[^{[\s][^{[\n,\t]*[,\t]/;

const BY_FEATURE: Numbering = {
  en: (list, several) => `${several ? 'Features' : 'Feature'} ${list}`,
  ja: (list) => `${list} 番目の地物`,
};

const REASONS = {
  empty: { en: 'not on the map, for lack of a geometry', ja: '図形がないため表示していません' },
  malformed: {
    en: 'not on the map, because the geometry is not valid GeoJSON',
    ja: '図形の形式が正しくないため表示していません',
  },
  quoted: {
    en: 'coordinates written as text were read as numbers',
    ja: '文字列で書かれた座標を数値として読み込みました',
  },
  properties: {
    en: '"properties" is not an object and was ignored',
    ja: 'properties がオブジェクトではないため無視しました',
  },
};

function checkCrs(crs: unknown): void {
  if (isWgs84(crs)) return;

  throw new KasugaiError('unsupported', {
    en: `The coordinate system ${definitionOf(crs).name} is not supported.`,
    ja: `座標系 ${definitionOf(crs).name} には対応していません。`,
  });
}

function outOfRange({ x, y }: OutOfRange, number: number): KasugaiError {
  const isSwapped = Math.abs(x) <= POLE && Math.abs(y) <= HALF_TURN;
  const advice = isSwapped
    ? { en: 'GeoJSON puts the longitude first.', ja: 'GeoJSON では経度、緯度の順に書きます。' }
    : CONVERT_ADVICE;

  return new KasugaiError('invalidData', {
    en: `Feature ${number} has the position [${x}, ${y}], which is out of range for a longitude and a latitude. ${advice.en}`,
    ja: `${number} 番目の地物の座標 [${x}, ${y}] は経度・緯度の範囲外です。${advice.ja}`,
  });
}

/** Collects features, or geometries that stand for them. */
class Features {
  count = 0;
  /** Held back until the end of the file, where a `crs` may explain it better. */
  failure?: KasugaiError;
  private readonly shapes = new ShapesBuilder();
  private readonly attributes = new ObjectAttributes();
  private readonly ids: unknown[] = [];
  private readonly findings = new Findings(BY_FEATURE);

  addAll(items: unknown[]): void {
    try {
      if (!this.failure) for (const item of items) this.add(item);
    } catch (error) {
      if (!(error instanceof OutOfRange)) throw error;
      this.failure = outOfRange(error, this.count);
    }
  }

  finish(): Dataset {
    if (this.failure) throw this.failure;

    const { attributes, ids } = this;

    return { shapes: this.shapes.finish(), attributes, ids, warnings: this.findings.warnings() };
  }

  private add(item: unknown): void {
    const feature = isRecord(item) ? item : { geometry: item };
    const isBare = feature.type !== 'Feature' && isGeometryType(feature.type);
    const geometry = isBare ? feature : feature.geometry;
    const { id, properties, crs } = feature;

    if (id !== undefined) this.ids[this.count] = id;
    this.count++;
    checkCrs(crs ?? (isRecord(geometry) ? geometry.crs : undefined));

    const outcome = this.shapes.add(geometry);
    if (outcome !== 'placed') this.findings.note(REASONS[outcome], this.count);

    this.attributes.add(isRecord(properties) ? properties : {});
    // PHP writes an empty object as [].
    if (!isRecord(properties) && !['', '[]'].includes(textOf(properties))) {
      this.findings.note(REASONS.properties, this.count);
    }
  }
}

function isFeature(value: unknown): boolean {
  return isRecord(value) && (isGeometryType(value.type) || isRecord(value.geometry));
}

function itemsOf(document: unknown, alreadyRead: number): unknown[] {
  if (Array.isArray(document)) {
    const isList = document.some((item) => isRecord(item) && item.type === 'Feature');
    if (isList || document.some(isFeature) || document.length + alreadyRead === 0) return document;
  } else if (isRecord(document)) {
    if (document.spatialReference === undefined && Array.isArray(document.features)) {
      return document.features;
    }
    if (document.type === 'Feature' || isFeature(document)) return [document];
  }

  const found = excerpt(textOf(document));

  throw new KasugaiError('invalidData', {
    en: `This is JSON but not GeoJSON: expected a FeatureCollection, a Feature or a geometry, and found ${found}`,
    ja: `JSON ですが GeoJSON ではありません。FeatureCollection、Feature、図形のいずれかが必要です（内容：${found}）。`,
  });
}

function parse(text: string, alreadyRead: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    refuseWrongFile(text, 'geojson');
    if (TABLE_HEADER.test(text)) {
      throw new KasugaiError('invalidData', {
        en: 'This looks like a table, not GeoJSON. Make it a "csv" layer.',
        ja: 'GeoJSON ではなく表形式のファイルのようです。「csv」のレイヤーにしてください。',
      });
    }

    // The engine's position counts from the features that are left, so it holds only if all are.
    const { message } = error as SyntaxError;
    const cause = alreadyRead > 0 ? message.replace(/ at (position|line) .*/, '') : message;
    const after =
      alreadyRead > 0
        ? { en: ` after feature ${alreadyRead}`, ja: `${alreadyRead} 番目の地物より後で、` }
        : { en: '', ja: '' };

    throw new KasugaiError('invalidData', {
      en: `The file is cut short or is not valid JSON${after.en} (${cause}).`,
      ja: `${after.ja}ファイルが途中で切れているか、JSON の書式に誤りがあります（${cause}）。`,
    });
  }
}

function decode(decoder: TextDecoder, piece: Uint8Array): string {
  try {
    return decoder.decode(piece, { stream: true });
  } catch {
    throw new KasugaiError('invalidData', {
      en: 'The file is not UTF-8 text, which GeoJSON must be. Save it as UTF-8, or if it is a table, make it a "csv" layer.',
      ja: 'UTF-8 のテキストではありません。GeoJSON は文字コードを UTF-8 にして保存してください。表形式のファイルは「csv」のレイヤーにします。',
    });
  }
}

export const read: Reader = async (file) => {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const batches = new JsonBatches();
  const features = new Features();

  for await (const chunk of file.chunks()) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      features.addAll(batches.push(decode(decoder, chunk.subarray(at, at + PIECE_BYTES))));
    }
  }

  const document = parse(batches.rest, features.count);
  if (isRecord(document)) checkCrs(document.crs);
  features.addAll(itemsOf(document, features.count));

  return features.finish();
};
