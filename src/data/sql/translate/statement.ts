/** Translates a job into one SELECT for SQLite. */
import type { Job, Outline } from '../job.ts';
import { parseExpression, parseQuery } from '../syntax/query.ts';
import { mismatch } from './convert.ts';
import { condition, translate } from './expression.ts';
import type { Program } from './program.ts';
import { translateQuery } from './query.ts';
import { TableScan } from './scan.ts';
import type { Relation, Scope } from './scope.ts';
import { INTEGER } from './term.ts';

function relationOf(program: Program, job: Job): Relation {
  const root: Scope = {
    program,
    fields: [],
    aliases: [],
    tables: {
      named: new Map(),
      files: job.kind === 'select' ? job.files : new Map<string, Outline>(),
      layers: job.kind === 'query' ? job.layers : undefined,
    },
    trace: job.kind === 'query' ? job.trace : undefined,
    subquery: (query, outer) =>
      translateQuery({ ...outer, fields: [], aliases: [], grouping: undefined, outer }, query),
  };
  if (job.kind === 'select' || job.kind === 'query') {
    const outlines = job.kind === 'query' ? job.layers : [...job.files.values()];
    const fields = outlines.flatMap((outline) => outline.fields);

    return translateQuery(root, parseQuery(job.text, fields), true);
  }

  const expression = parseExpression(job.text, program.setting.dialect, job.table.fields);
  const scan = new TableScan(program, job.table, 'once');
  const fields = scan.fields();
  if (job.kind === 'filter') {
    const sql = `SELECT ${scan.row} FROM ${scan.sql} WHERE ${condition({ ...root, fields }, expression)}`;

    return { sql, outputs: [{ ...INTEGER, name: 'feature' }] };
  }

  fields.push({ name: '$id', isHidden: true, term: () => scan.id() });
  const term = translate({ ...root, fields }, expression);
  if (term.type === 'geometry') throw mismatch(term, 'any');

  return {
    sql: `SELECT ${term.sql} FROM ${scan.sql} ORDER BY ${scan.row}`,
    outputs: [{ type: 'any', name: 'value' }],
  };
}

export function translateJob(program: Program, job: Job): Relation {
  const relation = relationOf(program, job);
  const { sql } = relation;
  const tables = program.preamble.map((define) => define()).join(', ');
  if (!tables) return relation;

  const [clause] = /^\s*WITH RECURSIVE/.exec(sql) ?? [];

  return {
    ...relation,
    sql: `WITH RECURSIVE ${tables}${clause ? `,${sql.slice(clause.length)}` : ` ${sql}`}`,
  };
}
