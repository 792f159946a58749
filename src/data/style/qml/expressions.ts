import type { Problem } from '../../../errors.ts';
import { notFound } from '../../../names.ts';
import type { Column } from '../../attributes.ts';
import type { Dataset } from '../../dataset.ts';
import { fieldNamed } from '../../query/title.ts';
import { excerpt } from '../../values.ts';

export type Evaluate = (expressions: string[]) => Promise<(Column | Problem)[]>;

export interface Expression {
  /** Gives nothing before `settle`, nor if there is a problem. */
  value: Column;
  problem?: Problem;
}

const QUOTED = /^"((?:[^"]|"")+)"$/;
const BARE_NAME = /^(?!(true|false|null)$)[\p{L}_][\p{L}\p{N}_]*$/iu;

/** The fields and expressions that styles ask for, evaluated together. */
export class Expressions {
  private readonly asked = new Map<string, Expression>();
  private readonly waiting = new Map<string, Expression>();

  constructor(private readonly dataset: Dataset) {}

  get problems(): Problem[] {
    return [...this.asked.values()].flatMap(({ problem }) => problem ?? []);
  }

  /** A field's name, quoted or not, needs no SQL. */
  of(source: string, isField = false): Expression {
    const text = source.trim();
    if (this.asked.has(text)) return this.asked.get(text)!;

    const { attributes } = this.dataset;
    const quoted = QUOTED.exec(text)?.[1]?.replaceAll('""', '"');
    const field = fieldNamed(this.dataset, quoted ?? source);
    const expression: Expression = { value: () => undefined };

    if (field !== undefined) expression.value = attributes.column(field);
    else if (!text) return expression;
    else if (isField || quoted || BARE_NAME.test(text)) {
      const kind = { en: 'field', ja: '属性' };

      expression.problem = notFound(kind, quoted ?? text, attributes.fields).problem;
    } else this.waiting.set(text, expression);
    this.asked.set(text, expression);

    return expression;
  }

  async settle(evaluate: Evaluate): Promise<void> {
    if (this.waiting.size === 0) return;

    const results = await evaluate([...this.waiting.keys()]);

    // Many rules may fail for one cause, such as a missing field. The first stands for them all.
    const byCause = new Map<string, Problem>();

    [...this.waiting].forEach(([text, expression], at) => {
      const result = results[at]!;
      if (typeof result === 'function') return void (expression.value = result);

      expression.problem = byCause.get(result.en) ?? {
        code: result.code,
        en: `The expression ${excerpt(text)} cannot be evaluated. ${result.en}`,
        ja: `式 ${excerpt(text)} を計算できません。${result.ja}`,
      };
      byCause.set(result.en, expression.problem);
    });
    this.waiting.clear();
  }
}

/** Whether QGIS takes a value for true. */
export function isTrue(value: unknown): boolean {
  return typeof value === 'string' ? !/^(0|false|)$/i.test(value.trim()) : !!value;
}
