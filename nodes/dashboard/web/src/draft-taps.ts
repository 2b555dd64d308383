// The taps that place a room, a dock, a door or a lift, and what they make of the draft.

import type { Draft, DraftFloor, Point, Pose } from "./api";
import type { Kind } from "./draft-map";
import { nextRoomName, unused } from "./draft-names";
import { between, distance } from "./view";

/** What to tap, step by step. */
export const steps: Record<Kind, string[]> = {
  rooms: ["Tap where the robot stands for the room", "Tap the room's door, which it faces"],
  docks: ["Tap the middle of the docked robot", "Tap the dock, which it faces"],
  doors: ["Tap one jamb of the door", "Tap the other jamb"],
  lifts: ["Tap one jamb of the lift's door", "Tap the other jamb", "Tap the back wall of the cabin"],
};

export const rounded = (value: number): number => Math.round(value * 1000) / 1000;
export const heading = (a: Point, b: Point): number => rounded(Math.atan2(b[1] - a[1], b[0] - a[0]));
const centimetres = (length: number): number => Math.max(0.01, Math.round(length * 100) / 100);

/** Returns the middle of a sill, facing square into the cabin, and how far behind it the back wall is. */
function sill(a: Point, b: Point, back: Point): { pose: Pose; depth: number } {
  const at = between(a, b);
  const along = heading(a, b);
  const toTheLeft = (back[1] - at[1]) * Math.cos(along) - (back[0] - at[0]) * Math.sin(along);
  const yaw = along + (toTheLeft > 0 ? 1 : -1) * Math.PI / 2;
  return { pose: { at, yaw: rounded(Math.atan2(Math.sin(yaw), Math.cos(yaw))) }, depth: Math.abs(toTheLeft) };
}

/** Adds a stop of the lift of a name, or else of a new one, which gets its sizes from the taps. */
function addStop(floor: DraftFloor, draft: Draft, [a, b, back]: [Point, Point, Point], name: string): void {
  const besideTheDoor = 0.3; // m on each side, which is a guess until the width is entered
  const { pose, depth } = sill(a, b, back);
  let lift = draft.lifts.find((other) => other.name === name);
  if (!lift) {
    const door_width = centimetres(distance(a, b));
    lift = { name: unused("lift 1", draft.lifts), door_width, width: centimetres(door_width + 2 * besideTheDoor), depth: centimetres(depth) };
    draft.lifts.push(lift);
  }
  floor.lifts.push({ name: lift.name, ...pose });
}

/** Adds what all the steps of a kind have been tapped for. */
export function place(floor: DraftFloor, draft: Draft, kind: Kind, taps: Point[], lift: string): void {
  const [a, b, c] = taps;
  if (!a || !b) return;
  const pose = { at: a, yaw: heading(a, b) };
  if (kind === "rooms") floor.rooms.push({ name: nextRoomName(floor, draft), ...pose });
  if (kind === "docks") floor.docks.push(pose);
  if (kind === "doors") {
    floor.doors.push({ name: unused(`door ${floor.name}-1`, draft.floors.flatMap(({ doors }) => doors)), from: a, to: b, fire: false });
  }
  if (kind === "lifts" && c) addStop(floor, draft, [a, b, c], lift);
}
