export const LOCATION_KERNELS = {};
