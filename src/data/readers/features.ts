import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Attributes } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { HALF_TURN, POLE } from '../geometry/antimeridian.ts';
import { ShapesBuilder, type ToLonLat } from '../geometry/builder.ts';
import { OutOfRange } from '../geometry/vertices.ts';
import { CONVERT_ADVICE } from './crs.ts';
import { BY_FEATURE, Findings, NO_GEOMETRY } from './findings.ts';
import { OUT_OF_RANGE } from './placer.ts';

const QUOTED = {
  en: 'coordinates written as text were read as numbers',
  ja: '文字列で書かれた座標を数値として読み込みました',
};
const SWAP_ADVICE = {
  en: 'The two may be the wrong way round: this format puts the longitude first.',
  ja: '経度と緯度が逆になっていないか確認してください（経度、緯度の順です）。',
};

/** Collects the geometries of a file that holds features, and what is wrong with them. */
export class Features {
  count = 0;
  readonly findings: Findings;
  /** For the first position that was out of range. It is thrown if no feature is on the map. */
  rangeError?: KasugaiError;
  private readonly builder: ShapesBuilder;
  private readonly ids: unknown[] = [];

  constructor(
    toLonLat?: ToLonLat,
    private readonly numbering = BY_FEATURE,
  ) {
    this.builder = new ShapesBuilder(toLonLat);
    this.findings = new Findings(numbering);
  }

  /** Adds a GeoJSON geometry. `place` is the number that the feature has in the file. */
  add(geometry: unknown, id?: unknown, place = this.count + 1): void {
    if (id !== undefined) this.ids[this.count] = id;

    const feature = this.count++;

    try {
      const outcome = this.builder.add(geometry);

      if (outcome === 'quoted') this.findings.note(QUOTED, place);
      else if (outcome !== 'placed') this.findings.leaveOut(feature, NO_GEOMETRY[outcome], place);
    } catch (error) {
      if (!(error instanceof OutOfRange)) throw error;

      this.rangeError ??= this.outOfRange(error, place);
      this.findings.leaveOut(feature, OUT_OF_RANGE, place, `${error.x}, ${error.y}`);
    }
  }

  addUnplaced(reason: Phrase, place = this.count + 1): void {
    this.builder.addUnplaced();
    this.findings.leaveOut(this.count++, reason, place);
  }

  finish(attributes: Attributes, warnings: Phrase[] = []): Dataset {
    const { findings, ids } = this;
    const shapes = this.builder.finish();
    if (this.rangeError && shapes.partTotal === 0) throw this.rangeError;

    return {
      shapes,
      attributes,
      ids,
      unplaced: findings.unplaced,
      warnings: [...warnings, ...findings.warnings()],
    };
  }

  private outOfRange({ x, y }: OutOfRange, place: number): KasugaiError {
    const { en, ja } = this.numbering;
    const advice = Math.abs(x) <= POLE && Math.abs(y) <= HALF_TURN ? SWAP_ADVICE : CONVERT_ADVICE;

    return new KasugaiError('invalidData', {
      en: `${en(String(place), false)} has the position [${x}, ${y}], which is out of range for a longitude and a latitude. ${advice.en}`,
      ja: `${ja(String(place))}の座標 [${x}, ${y}] は経度・緯度の範囲外です。${advice.ja}`,
    });
  }
}
