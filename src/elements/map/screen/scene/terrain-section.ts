import { nothing } from 'lit';
import type { Ui } from '../ui.ts';

export const renderTerrainSection: (ui: Ui) => unknown = () => nothing;
