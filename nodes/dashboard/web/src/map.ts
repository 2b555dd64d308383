// Draws the map canvas, and passes taps and drags on it to the tool of the open panel.

import type { Layer, Point } from "./api";
import { buildingBox, drawBuilding, drawFleet, drawOrders, robotShift } from "./building";
import { button, element, find, write } from "./dom";
import { listen } from "./gestures";
import { drawFloor, drawNames } from "./floor";
import { floorBox } from "./layers";
import { state, watch } from "./live";
import { Pen } from "./pen";
import { onTab } from "./tabs";
import { add, rectangle, View } from "./view";

export interface Tool {
  hint?: string;
  tap?: (at: Point) => void;
  /** Takes two points, from a drag or from two taps. */
  span?: { shape: "box" | "line"; done: (from: Point, to: Point) => void };
  cancel?: () => void;
  draw?: (pen: Pen) => void;
  /** The ids of the rooms to mark, in order. */
  rooms?: number[];
  /** Leaves out the cleaned floor. */
  hideCleaned?: boolean;
  /** Is shown in place of the robot's map. */
  ownMap?: { layer: Layer | undefined; hasRobot: () => boolean };
}

const canvas = find("map", HTMLCanvasElement);
export const view = new View();
let tool: Tool = {};
let sketch: [Point, Point] | undefined;
let redrawPending = false;

export function use(next: Tool): void {
  tool = next;
  sketch = undefined;
  write(element("hint"), tool.hint ?? "");
  canvas.classList.toggle("aiming", !!tool.span);
  redraw();
}

export function redraw(): void {
  if (!redrawPending) requestAnimationFrame(draw);
  redrawPending = true;
}

function prepare(): Pen | undefined {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  view.width = canvas.clientWidth;
  view.height = canvas.clientHeight;
  const map = tool.ownMap ? tool.ownMap.layer : state.map;
  const box = state.building ? buildingBox() : map && floorBox(map);
  // The view must not move while the user is drawing.
  if (box && view.following && !sketch) view.fit(box);
  const context = canvas.getContext("2d");
  context?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context?.clearRect(0, 0, view.width, view.height);
  return context ? new Pen(context, view) : undefined;
}

function draw(): void {
  redrawPending = false;
  const pen = prepare();
  if (!pen) return;
  if (state.building) {
    drawBuilding(pen);
    drawOrders(pen);
  } else if (tool.ownMap) {
    pen.floor(tool.ownMap.layer);
    pen.walls(tool.ownMap.layer);
    if (tool.ownMap.hasRobot()) drawRobot(pen);
    tool.draw?.(pen);
  } else {
    drawFloor(pen, tool.rooms ?? [], !tool.hideCleaned);
    tool.draw?.(pen);
    drawNames(pen, tool.rooms ?? []);
  }
  const shift = robotShift();
  if (shift && !tool.ownMap) {
    pen.shift = shift;
    drawRobot(pen);
    pen.shift = [0, 0];
  }
  drawFleet(pen);
  if (sketch) {
    if (tool.span?.shape === "box") pen.outline(rectangle(...sketch), "plan");
    else pen.line(sketch, "plan", 3, [8, 6]);
    pen.discs(sketch, 5).fill("plan");
  }
  if (canvas.matches(":focus-visible")) {
    pen.discs([view.middle], 11).stroke("ink", 2);
    pen.crosses([view.middle], "ink", false);
  }
}

function drawRobot(pen: Pen): void {
  const work = (state.mission ?? state.delivery)?.state ?? "idle";
  const goal = state.errand?.failure === "" ? state.errand.to : undefined;
  if (goal || !["idle", "paused", "charging", "riding", "at_door"].includes(work)) pen.line(state.plan ?? [], "plan", 1.5, [5, 5]);
  pen.discs(state.scan ?? [], 1.6).fill("scan");
  if (goal) {
    pen.discs([goal], 5).fill("plan");
    pen.label(add(goal, [0, 20 / view.scale]), "Goal", { ink: "card", ground: "plan", leeway: 2 });
  }
  if (state.robot && !state.fleet) pen.robot(state.robot, state.body?.radius ?? 0, state.body?.footprint);
}

function span(from: Point, to: Point, ended: boolean): void {
  sketch = ended ? undefined : [from, to];
  if (ended) tool.span?.done(from, to);
  redraw();
}

listen(canvas, view, {
  draws: () => !!tool.span,
  drag: span,
  tap: (at) => {
    if (tool.span) span(sketch?.[0] ?? at, at, !!sketch);
    else tool.tap?.(at);
  },
  cancel: () => { use(tool); },
  moved: redraw,
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  use(tool);
  tool.cancel?.();
});

for (const [id, act] of Object.entries({
  "zoom-in": (): void => { view.zoom(1.4); },
  "zoom-out": (): void => { view.zoom(1 / 1.4); },
  "zoom-fit": (): void => { view.following = true; },
})) {
  button(id).onclick = (): void => {
    act();
    redraw();
  };
}

// Panels import this module, so their own listeners come after this one.
onTab(() => { use({}); });
canvas.onfocus = canvas.onblur = redraw;
new ResizeObserver(redraw).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
watch([], redraw);
