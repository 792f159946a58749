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
    },
    subquery: (query, outer) =>
      translateQuery({ ...outer, fields: [], aliases: [], grouping: undefined, outer }, query),
  };
  if (job.kind === 'select') {
    const fields = [...job.files.values()].flatMap((file) => file.fields);

    return translateQuery(root, parseQuery(job.text, fields), true);
  }

  const expression = parseExpression(job.text, program.setting.dialect, job.table.fields);
  const scan = new TableScan(program, job.table, false);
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
  const { sql, outputs } = relationOf(program, job);
  const tables = program.preamble.map((define) => define()).join(', ');
  if (!tables) return { sql, outputs };

  const [clause] = /^\s*WITH RECURSIVE/.exec(sql) ?? [];

  return {
    sql: `WITH RECURSIVE ${tables}${clause ? `,${sql.slice(clause.length)}` : ` ${sql}`}`,
    outputs,
  };
}
