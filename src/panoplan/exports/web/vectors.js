// The little vector arithmetic that drawing needs. X is right, Y ahead and Z up.

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The sum of [weight, vector] pairs. */
export function combine(...terms) {
  return [0, 1, 2].map((axis) => terms.reduce((sum, [weight, v]) => sum + weight * v[axis], 0));
}

export const unit = (vector) => combine([1 / Math.hypot(...vector), vector]);

/** The axes of a camera that looks towards a longitude and a latitude. */
export function facing(longitude, latitude) {
  const [sin, cos] = [Math.sin(longitude), Math.cos(longitude)];
  const [rise, flat] = [Math.sin(latitude), Math.cos(latitude)];
  return {
    right: [cos, -sin, 0],
    up: [-sin * rise, -cos * rise, flat],
    ahead: [sin * flat, cos * flat, rise],
  };
}
