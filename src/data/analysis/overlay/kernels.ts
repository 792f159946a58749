export const OVERLAY_KERNELS = {};
