import type { Reader } from './reader.ts';

export const read: Reader = () => Promise.reject(new Error('This format cannot be read yet.'));
