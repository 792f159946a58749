/** A half-drawn line outlasts a reload. It belongs to its tab, so it is in session storage. */
import * as v from 'valibot';
import type { Position } from '../../../../data/contract.ts';
import { PointsSchema, type Kind } from '../../../../draw/drawing.ts';

const DraftSchema = v.object({
  kind: v.picklist(['line', 'polygon', 'route']),
  points: PointsSchema,
});

const keyOf = (editsKey: string) => `kasugai draft ${editsKey}`;

export function readDraft(editsKey: string) {
  try {
    return v.parse(DraftSchema, JSON.parse(sessionStorage.getItem(keyOf(editsKey)) ?? ''));
  } catch {
    return undefined;
  }
}

export function writeDraft(editsKey: string, kind: Kind, points: readonly Position[]): void {
  try {
    if (points.length === 0) sessionStorage.removeItem(keyOf(editsKey));
    else sessionStorage.setItem(keyOf(editsKey), JSON.stringify({ kind, points }));
  } catch {
    // Where storage is denied, it lasts as long as the page.
  }
}
