import type { Layer } from '../../../project/model.ts';
import type { Ui } from './ui.ts';

const DRAGGED_TYPE = 'application/x-kasugai-layer';

/** Reorders layers by dragging their rows. The buttons in a row's tools do the same without. */
export class LayerDrag {
  private dragged?: string;
  private target?: { id: string; side: 'above' | 'below' };

  /** Where the dragged layer would land, if that is beside this one. */
  sideOf({ id }: Layer) {
    return this.target?.id === id ? this.target.side : undefined;
  }

  /** The listener for every drag event of a layer's row. */
  listener(ui: Ui, { id }: Layer) {
    return (event: DragEvent) => {
      const { type, dataTransfer, clientY } = event;
      const { dragged } = this;
      const { top, height } = (event.currentTarget as Element).getBoundingClientRect();
      const side = clientY < top + height / 2 ? 'above' : 'below';

      if (type === 'dragstart') {
        this.dragged = id;
        dataTransfer!.effectAllowed = 'move';
        dataTransfer!.setData(DRAGGED_TYPE, id);
      } else if (type === 'dragend') {
        this.dragged = undefined;
      } else if (dragged && dragged !== id && type !== 'dragleave') {
        event.preventDefault();
        if (type === 'drop') void ui.act('moveLayer', { name: dragged, [side]: id });
      }

      this.target = type === 'dragover' && event.defaultPrevented ? { id, side } : undefined;
      ui.refresh();
    };
  }
}
