// Draws a floor of a draft with its mistakes, and finds what a tap on it means.

import type { DraftDoor, DraftFloor, DraftLift, Place, Point, Pose } from "./api";
import { draft } from "./draft";
import { state } from "./live";
import type { LabelStyle, Pen } from "./pen";
import { add, between, type Box, contains, distance } from "./view";

export const kinds = ["rooms", "docks", "doors", "lifts"] as const;
export type Kind = typeof kinds[number];
/** Something on a floor, by its place in that floor's list. */
export interface Item { kind: Kind; index: number }

/** The labels that the map shows now. */
let labels: (Item & { box: Box })[] = [];

/** Returns the point that lies ahead of a pose, and to its left. */
export function from({ at, yaw }: Pose, ahead: number, left = 0): Point {
  return add(at, [ahead * Math.cos(yaw) - left * Math.sin(yaw), ahead * Math.sin(yaw) + left * Math.cos(yaw)]);
}

export const liftOf = (stop: Place): DraftLift | undefined => draft.lifts.find(({ name }) => name === stop.name);
export const homeFloor = (): DraftFloor | undefined => draft.floors.find(({ docks }) => docks.length > 0);
const middle = (thing: Pose | DraftDoor): Point => ("at" in thing ? thing.at : between(thing.from, thing.to));

/** Returns the nearest item within reach, or else the one whose label is there. */
export function itemAt(floor: DraftFloor, p: Point, reach: number): Item | undefined {
  const all = kinds.flatMap((kind) => floor[kind].map((thing, index) => ({ kind, index, away: distance(middle(thing), p) })));
  return all.filter(({ away }) => away < reach).sort((a, b) => a.away - b.away)[0] ?? labels.find(({ box }) => contains(box, p));
}

function drawHeading(pen: Pen, pose: Pose, length: number, colour: "accent" | "plan"): void {
  const barb = 5 / pen.view.scale;
  pen.line([pose.at, from(pose, length)], colour, 2);
  pen.line([from(pose, length - barb, barb), from(pose, length), from(pose, length - barb, -barb)], colour, 2);
}

function drawLift(pen: Pen, stop: Place): void {
  const { door_width = 0, width = 0, depth = 0 } = liftOf(stop) ?? {};
  pen.outline([from(stop, 0, width / 2), from(stop, depth, width / 2), from(stop, depth, -width / 2), from(stop, 0, -width / 2)], "plan");
  pen.line([from(stop, 0, door_width / 2), from(stop, 0, -door_width / 2)], "plan", 5);
  drawHeading(pen, stop, depth / 4, "plan");
}

/** Numbers the mistakes as the list does. They come before the names, since a later label gives way. */
function drawProblems(pen: Pen, floor: DraftFloor, size: number): void {
  state.commission?.problems.forEach(({ floor: name, at }, i) => {
    if (name !== floor.name || !at) return;
    pen.discs([at], size + 7).fill("hazard", 0.2);
    pen.stroke("hazard", 2.5);
    pen.label(add(at, [(size + 14) / pen.view.scale, 0]), `! ${(i + 1).toFixed(0)}`, { ink: "card", ground: "hazard", leeway: 2, fromLeft: true });
  });
}

function drawNames(pen: Pen, floor: DraftFloor, size: number, chosen: Item | undefined): void {
  const clear = (size + 24) / pen.view.scale;
  labels = [];
  const label = (kind: Kind, index: number, at: Point, text: string): void => {
    const style: LabelStyle = chosen?.kind === kind && chosen.index === index ? { ink: "on-accent", ground: "accent" } : {};
    const box = pen.label(at, text, { ...style, leeway: 1 });
    if (box) labels.push({ kind, index, box });
  };
  floor.rooms.forEach((room, i) => { label("rooms", i, from(room, clear), room.name); });
  floor.lifts.forEach((stop, i) => { label("lifts", i, from(stop, 0.6 * (liftOf(stop)?.depth ?? 0)), stop.name); });
  floor.docks.forEach(({ at }, i) => { label("docks", i, add(at, [0, clear]), i === 0 && floor === homeFloor() ? "Home" : "Dock"); });
  floor.doors.forEach((door, i) => {
    const upper = door.from[1] > door.to[1] ? door.from : door.to;
    label("doors", i, add(upper, [0, 16 / pen.view.scale]), door.name);
  });
}

export function drawDraft(pen: Pen, floor: DraftFloor, chosen: Item | undefined): void {
  const radius = state.body?.radius ?? 0;
  const size = Math.max(6, radius * pen.view.scale); // pixels
  for (const stop of floor.lifts) drawLift(pen, stop);
  for (const door of floor.doors) pen.line([door.from, door.to], door.fire ? "frontier" : "plan", 4);
  for (const dock of floor.docks) {
    drawHeading(pen, dock, (1.3 * size + 12) / pen.view.scale, "accent");
    pen.dock(dock, radius);
  }
  for (const room of floor.rooms) {
    pen.discs([room.at], size).fill("tint");
    pen.stroke("accent", 1.5);
    drawHeading(pen, room, (size + 9) / pen.view.scale, "accent");
  }
  const thing = chosen && floor[chosen.kind][chosen.index];
  if (thing) pen.discs([middle(thing)], size + 12).stroke("ink", 1.5, [3, 4]);
  drawProblems(pen, floor, size);
  drawNames(pen, floor, size, chosen);
}
