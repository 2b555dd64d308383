// Suggests names for what is added to a draft.

import type { Draft, DraftFloor } from "./api";

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Counts up the last number in a name, and keeps its width: 09 gives 10. */
function countUp(name: string): string {
  const next = (digits: string): string => String(BigInt(digits) + 1n).padStart(digits.length, "0");
  return /\d/.test(name) ? name.replace(/\d+(?=\D*$)/, next) : `${name} 2`;
}

export function unused(wanted: string, taken: { name: string }[]): string {
  let name = wanted;
  while (taken.some((other) => same(other.name, name))) name = countUp(name);
  return name;
}

/** Rooms are usually placed along a corridor, so the next follows the last that has a number. */
export function nextRoomName(floor: DraftFloor, { floors }: Draft): string {
  const last = floor.rooms.filter(({ name }) => /\d/.test(name)).at(-1);
  return unused(last?.name ?? `${floor.name}01`, floors.flatMap(({ rooms }) => rooms));
}

/** Returns what a room or a door is called on another floor: 201 on floor 2 is 301 on floor 3, and pantry is "pantry 3". */
export function renumber(name: string, from: string, to: string): string {
  const rest = name.slice(from.length);
  if (name.startsWith(from) && !/^\p{L}/u.test(rest)) return to + rest;
  return `${name.endsWith(` ${from}`) ? name.slice(0, -from.length - 1) : name} ${to}`;
}
