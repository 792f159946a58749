import { nothing } from 'lit';
import type { Ui } from '../ui.ts';

export const renderTilesSection: (ui: Ui) => unknown = () => nothing;
