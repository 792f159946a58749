/** A half-drawn line outlasts a reload. It belongs to its tab, so it is in session storage. */
import * as v from 'valibot';
import type { Position } from '../../../../data/contract.ts';
import { PointsSchema, type Kind } from '../../../../draw/drawing.ts';

const DraftSchema = v.object({
  kind: v.picklist(['line', 'polygon', 'route']),
  points: PointsSchema,
});

const keyOf = (projectKey: string) => `kasugai draft ${projectKey}`;

export function readDraft(projectKey: string) {
  try {
    return v.parse(DraftSchema, JSON.parse(sessionStorage.getItem(keyOf(projectKey)) ?? ''));
  } catch {
    return undefined;
  }
}

export function writeDraft(projectKey: string, kind: Kind, points: readonly Position[]): void {
  try {
    if (points.length === 0) sessionStorage.removeItem(keyOf(projectKey));
    else sessionStorage.setItem(keyOf(projectKey), JSON.stringify({ kind, points }));
  } catch {
    // Where storage is denied, it lasts as long as the page.
  }
}
