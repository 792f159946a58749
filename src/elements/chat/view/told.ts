/** Which of an exchange's findings and places stand beside its answer. */
import type { Finding, Place } from '../../../evidence.ts';
import { distinct, type Grounds } from '../grounds.ts';
import { namedPlaces } from './places.ts';

const MAX_SHELTERS = 5;
/** Offered under an answer that names none, as one that translates their names does. */
const MAX_OFFERED = 3;

export const isAlert = (finding?: Finding) => finding?.tone === 'alert';

/** The calls' own findings, with those of the shelters that the answer names, alerts first. */
export function checksOf(answer: string, { checks, places }: Grounds) {
  const told = checks.flatMap(({ findings }) => findings);
  const isTold = ({ subject, text }: Finding) =>
    told.some((one) => one.subject === subject && (isAlert(one) || one.text.en === text.en));
  const shelters = distinct(namedPlaces(answer, places).flatMap(({ finding }) => finding ?? []))
    .filter((finding) => !isTold(finding))
    .sort((a, b) => +isAlert(b) - +isAlert(a));
  const named: Grounds['checks'][number] = { findings: shelters.slice(0, MAX_SHELTERS) };

  return { checks: [named, ...checks], untoldCount: shelters.length - named.findings.length };
}

/** None if the answer has chips of its own, and never a shelter that the data warns of. */
export function offeredPlaces(answer: string, places: readonly Place[]) {
  const all = places.filter((place) => places.find(({ title }) => title === place.title) === place);
  const fit = all.filter(({ finding }) => !isAlert(finding));
  const offered = namedPlaces(answer, places).length > 0 ? [] : fit.slice(0, MAX_OFFERED);

  return { offered, isPart: offered.length < all.length };
}
