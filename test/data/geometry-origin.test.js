import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isFromLayers } from '../../src/data/query/geometry-origin.ts';

const LAYERS = [{ written: ['Sites'], dataset: { attributes: { fields: ['名称', 'x', 'y'] } } }];
const MADE_UP = 'ST_Point(138, 35)';

/** `g` is the column that is drawn, or else `geometry`. */
function judged(sql) {
  const drawn = / AS g\b|\(g\)/.test(sql) ? 'g' : 'geometry';

  return isFromLayers(sql, LAYERS, { geometryFields: [drawn] });
}

test("a layer's geometry, and what is computed from it or from its columns, is the layer's", () => {
  for (const sql of [
    'SELECT * FROM Sites',
    `SELECT 'a' AS note, s.* FROM Sites s WHERE ST_DWithin(geometry, ${MADE_UP}, 500)`,
    'SELECT geom AS g FROM sites',
    'SELECT ST_Point(CAST(x AS DOUBLE), y) AS g FROM Sites',
    'SELECT ST_Buffer(ST_Union_Agg(geometry), 100) AS g FROM Sites GROUP BY 名称',
    `SELECT ST_Intersection(ST_Buffer(${MADE_UP}, 500), geometry) AS g FROM Sites`,
    `WITH home AS (SELECT ${MADE_UP} AS geometry) SELECT s.geometry FROM Sites s, home`,
    'SELECT geometry FROM Sites UNION ALL SELECT ST_Centroid(geometry) FROM (SELECT * FROM Sites)',
    'SELECT CASE WHEN x > 1 THEN geometry END AS g FROM Sites',
  ]) {
    assert.equal(judged(sql), true, sql);
  }
});

test('a geometry with a literal behind it is not, however it gets there', () => {
  for (const sql of [
    `SELECT ${MADE_UP} AS geometry`,
    `SELECT 名称, ${MADE_UP} AS geometry FROM Sites LIMIT 1`,
    `SELECT * REPLACE (${MADE_UP} AS geometry) FROM Sites`,
    'SELECT ST_Point(x * 0 + 138, y) AS g FROM Sites',
    `SELECT ST_Union(geometry, ${MADE_UP}) AS g FROM Sites`,
    `SELECT geometry FROM Sites UNION ALL SELECT ${MADE_UP}`,
    `WITH Sites AS (SELECT ${MADE_UP} AS geometry) SELECT * FROM Sites`,
    `WITH home AS (SELECT ${MADE_UP} AS geometry) SELECT home.geometry FROM Sites, home`,
    `SELECT geom AS g FROM (SELECT 名称, ${MADE_UP} AS p FROM Sites)`,
    `SELECT * FROM (VALUES (${MADE_UP})) t(g)`,
    `SELECT CASE WHEN x > 1 THEN geometry ELSE ${MADE_UP} END AS g FROM Sites`,
    `SELECT (SELECT ${MADE_UP}) AS g FROM Sites`,
  ]) {
    assert.equal(judged(sql), false, sql);
  }
});

test('with no geometry column, every column must be a layer’s', () => {
  const judge = (sql) => isFromLayers(sql, LAYERS, { geometryFields: [] });

  assert.equal(judge('SELECT 名称, x AS lon, y AS lat FROM Sites'), true);
  assert.equal(judge('SELECT 名称, 138 AS lon, 35 AS lat FROM Sites'), false);
});
