// Draws a cleaning robot's map with its rooms, coverage, zones, hazards and frontiers.

import type { Point, Room } from "./api";
import { valueAt } from "./layers";
import { onOtherFloor, state, watch } from "./live";
import type { Pen } from "./pen";
import { roomTints } from "./tints";
import { between, bounds, distance } from "./view";
import { zoneKinds } from "./format";

const zoneColours = { keep_out: "hazard", no_mop: "plan", dark_floor: "quiet" } as const;
const maxTrackPoints = 6000;
let track: Point[][] = [];

// The track shows the coverage pattern. It also marks the cleaned floor for users who cannot see its tint.
watch(["robot"], () => {
  const at = state.robot?.at;
  const stroke = track[track.length - 1];
  const last = stroke?.[stroke.length - 1];
  if (!at || !(state.modules?.vacuum || state.modules?.mop) || (last && distance(last, at) < 0.04)) return;
  if (stroke && last && distance(last, at) < 0.8) stroke.push(at);
  else track.push([at]);
  if (track.reduce((sum, points) => sum + points.length, 0) > maxTrackPoints) track[0]?.shift();
  track = track.filter((points) => points.length > 0);
});

watch(["mission"], () => {
  if (!state.mission?.job || (state.mission.state === "starting" && state.mission.job === "clean")) track = [];
});

onOtherFloor(() => { track = []; });

export function roomAt(p: Point): Room | undefined {
  const id = state.rooms?.labels && valueAt(state.rooms.labels, p);
  return state.rooms?.list.find((room) => room.id === id);
}

export function drawFloor(pen: Pen, chosen: number[], withCleaned: boolean): void {
  const palette = pen.colour("rooms").split(" ");
  const tints = state.rooms?.labels && roomTints(state.rooms.labels, palette.length);
  pen.floor(state.map);
  if (!state.dust) pen.layer(state.rooms?.labels, "rooms", (id) => palette[tints?.get(id) ?? -1] ?? "");
  for (const id of chosen) {
    pen.layer(state.rooms?.labels, `room ${id.toFixed(0)}`, (value) => (value === id ? `${pen.colour("plan")}40` : ""));
  }
  if (state.dust) {
    pen.layer(state.dust, "dust", (value) => pen.colour("dust") + Math.round(2.2 * value).toString(16).padStart(2, "0"), true);
  } else if (withCleaned) {
    pen.layer(state.cleaned, "cleaned", (value) => (value > 50 ? pen.colour("cleaned") : ""), true);
    for (const stroke of track) pen.line(stroke, "accent", 1);
  }
  if (withCleaned) pen.layer(state.uncleaned, "uncleaned", (value) => (value > 50 ? pen.colour("uncleaned") : ""));
  pen.walls(state.map);

  for (const { kind, outline } of state.zones ?? []) {
    pen.outline(outline, zoneColours[kind], kind === "keep_out" ? [] : [6, 5]);
  }
  const hazards = state.hazards ?? [];
  for (const { at, radius } of hazards) pen.discs([at], radius * pen.view.scale).fill("hazard", 0.12);
  pen.crosses(hazards.map((hazard) => hazard.at), "hazard", true);
  if (state.mission?.state !== "idle") pen.crosses(state.frontiers ?? [], "frontier", false);
  if (state.dock) pen.dock(state.dock, state.body?.radius ?? 0);
}

/** Labels come in the order of their importance, since a later one gives way to an earlier one. */
export function drawNames(pen: Pen, chosen: number[]): void {
  const minLabelledSize = 45; // pixels across
  const rooms = state.rooms?.list ?? [];
  for (const { id, name, middle } of rooms) {
    const place = chosen.indexOf(id) + 1;
    if (place > 0) pen.label(middle, `${place.toFixed(0)} · ${name}`, { ink: "on-accent", ground: "accent", leeway: 2 });
  }
  for (const { id, name, area, middle } of rooms) {
    if (!chosen.includes(id) && Math.sqrt(area) * pen.view.scale > minLabelledSize) pen.label(middle, name, { leeway: 1 });
  }
  for (const { name, kind, outline } of state.zones ?? []) {
    pen.label(between(...bounds(outline)), `${name} · ${zoneKinds[kind]}`, { ink: zoneColours[kind], leeway: 2 });
  }
}
