import type { Properties } from '../contract.ts';
import { addValue } from './grouped-features.ts';
import { typedNumber } from './typed-number.ts';
import { childOf, childrenOf, textIn, type Element } from './xml.ts';

const NUMBER_TYPE = /^(xsd?:)?(u?int|u?short|long|float|double)/;
const BOOLEANS = new Map([
  ['1', true],
  ['true', true],
  ['0', false],
  ['false', false],
]);

/** By element. `Name` is as QGIS calls it, so that a style made there finds the field. */
const STANDARD_FIELDS = new Map([
  ['name', 'Name'],
  ['description', 'description'],
  ['address', 'address'],
  ['phoneNumber', 'phoneNumber'],
  ['when', 'timestamp'],
  ['begin', 'begin'],
  ['end', 'end'],
]);

/** The type of each field, by the id or name of its schema. */
export type Schemas = Map<string | undefined, Map<string | undefined, string | undefined>>;

export function addSchema(schema: Element, schemas: Schemas): void {
  const fields = childrenOf(schema, 'SimpleField').map(({ attributes }) => attributes);
  const types = new Map(fields.map(({ name, type }) => [name, type]));

  schemas.set(schema.attributes.name, types).set(schema.attributes.id, types);
}

/** Text that holds markup outside CDATA, as hand-written descriptions do, runs on after it. */
function allText({ text, children }: Element): string {
  return children.length === 0
    ? text.trim()
    : [text.trim(), ...children.map(allText)].join(' ').trim();
}

function typed(text: string, type = ''): unknown {
  if (type === 'bool') return BOOLEANS.get(text) ?? (text || null);

  return NUMBER_TYPE.test(type) ? typedNumber(text) : text;
}

function addData(row: Properties, data: Element, schemas: Schemas): void {
  const { name, schemaUrl } = data.attributes;

  if (data.name === 'SchemaData') {
    const types = schemas.get(schemaUrl?.slice(schemaUrl.indexOf('#') + 1));

    for (const value of childrenOf(data, 'SimpleData')) {
      const field = value.attributes.name ?? 'data';

      addOwn(row, field, typed(allText(value), types?.get(field)));
    }
  } else if (data.name === 'Data') {
    addOwn(
      row,
      name ?? textIn(data, 'displayName') ?? 'data',
      allText(childOf(data, 'value') ?? data),
    );
  } else {
    addOwn(row, data.name, allText(data));
  }
}

/** Programs that export a table write its name and description twice. */
function addOwn(row: Properties, field: string, value: unknown): void {
  if (field.toLowerCase() === 'name' && row.Name === value) delete row.Name;
  if (row[field] === '') delete row[field];
  if (!Object.hasOwn(row, field) || row[field] !== value) addValue(row, field, value);
}

/** The attributes of a Placemark. */
export function rowOf(placemark: Element, schemas: Schemas): Properties {
  const row: Properties = {};
  const time = childOf(placemark, 'TimeStamp') ?? childOf(placemark, 'TimeSpan');

  for (const child of time ? [...placemark.children, ...time.children] : placemark.children) {
    const field = STANDARD_FIELDS.get(child.name);

    if (field) row[field] = allText(child);
  }
  for (const data of childOf(placemark, 'ExtendedData')?.children ?? [])
    addData(row, data, schemas);

  return row;
}
