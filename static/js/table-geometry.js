// Works out where a dragged piece goes. These are aids to drawing; every measurement is the server's.
// A point is [x, y] and a base is [x, y, radius], in inches. Angles are in degrees.

const SNAP_PIXELS = 7;

const toDegrees = (radians) => (radians * 180) / Math.PI;

// Ten places keep two bases that were snapped together in contact when the server measures them.
export const formatNumber = (number) => String(Number(number.toFixed(10)));
export const toHundredths = (number) => Math.round(number * 100) / 100;
export const distance = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);
export const bearing = (from, to) => toDegrees(Math.atan2(to[1] - from[1], to[0] - from[0]));

export function pointAlong([x, y], degrees, length) {
  const radians = (degrees * Math.PI) / 180;
  return [x + length * Math.cos(radians), y + length * Math.sin(radians)];
}

export function centreOf(corners) {
  const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  return [mean(0), mean(1)];
}

export function rotate(corners, degrees) {
  const pivot = centreOf(corners);
  return corners.map((corner) => pointAlong(pivot, bearing(pivot, corner) + degrees, distance(pivot, corner)));
}

// The centre for a base. A base that is on or near others goes into contact with one, or two.
export function snap([x, y, radius], others, inchesPerPixel) {
  const centre = [x, y];
  const reach = Math.min(SNAP_PIXELS * inchesPerPixel, radius / 2);
  const gap = (point, other) => distance(point, other) - other[2] - radius;

  const nearby = others.filter((other) => gap(centre, other) < reach);
  if (!nearby.length) return centre;
  nearby.sort((a, b) => gap(centre, a) - gap(centre, b));
  const first = nearby[0];
  const touchingFirst = pointAlong(first, bearing(first, centre), first[2] + radius);

  const second = others.find((other) => other !== first && gap(touchingFirst, other) < reach);
  if (!second) return touchingFirst;
  return touchingBoth(centre, radius, first, second) ?? touchingFirst;
}

// The nearer of the two places where a base touches two others, or null if there is none.
function touchingBoth(centre, radius, first, second) {
  // The three centres make a triangle with these sides.
  const a = first[2] + radius;
  const b = second[2] + radius;
  const c = distance(first, second);
  if (!c || c > a + b || c < Math.abs(a - b)) return null;

  const angle = toDegrees(Math.acos((a * a + c * c - b * b) / (2 * a * c)));
  const left = pointAlong(first, bearing(first, second) + angle, a);
  const right = pointAlong(first, bearing(first, second) - angle, a);
  return distance(right, centre) < distance(left, centre) ? right : left;
}
