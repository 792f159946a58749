import * as v from 'valibot';
import { covers } from '../ellipsoid.ts';
import { layersOf } from '../project/state.ts';
import { latitude, longitude, text } from './arguments.ts';
import { look } from './camera.ts';
import { defineTool } from './define-tool.ts';
import { NEIGHBOURHOOD_VIEW, showFeature } from './search.ts';

export const showPlace = defineTool({
  name: 'showPlace',
  group: 'search',
  undeclared: true,
  description:
    "Fly to a place that an answer has named. Its feature's details open if the layer still has it at that index.",
  input: {
    title: text,
    latitude,
    longitude,
    name: v.optional(text),
    index: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  },
  async run({ title, name, index, ...position }, context) {
    const { store, layers, display, signal } = context;
    const { longitude: x, latitude: y } = position;
    const layer = layersOf(store.state).find(({ id }) => id === name);
    // An answer outlives the data that it was given from.
    const feature =
      layer && index !== undefined
        ? await layers
            .read(layer, signal, ({ engine, key, style }) =>
              engine.feature(key, index, style.label),
            )
            .catch(() => undefined)
        : undefined;
    const isThere = feature?.title.trim() === title && covers(feature.bbox, [x, y, x, y]);
    const mayOpen = () =>
      context.permit(showFeature.name, { name, index }).then(
        () => true,
        () => false,
      );

    if (isThere && (await mayOpen())) {
      await showFeature.run({ name, index }, context);
    } else {
      display.select(undefined, position);
      await look(position, { ...NEIGHBOURHOOD_VIEW, heading: display.view.pose.heading }, context);
    }

    return {};
  },
  caption: (_, { title }) => ({ en: `Moved to ${title}`, ja: `「${title}」へ移動しました` }),
});
