// Draws one floor of a building, or all of them one above the other, joined by the lifts' shafts.

import type { Floor, DeliveryOrder, Place, Point } from "./api";
import { floorBox } from "./layers";
import { state } from "./live";
import type { LabelStyle, Pen } from "./pen";
import { add, bounds, type Box, contains, distance, rectangle } from "./view";

const gap = 2; // m between two floors
const halfCabin = 0.7; // m

interface Storey { floor: Floor; shift: Point; box: Box }

// The leading space keeps these two apart from the floors' names.
export const allFloors = " all";
export const robotsFloor = " robot";
/** The choice is one of those two, or a floor's name. */
export const shownFloor = { choice: allFloors };

/** What a tap on the map means. Without a room, it asks for a closer look at the floor. */
export interface Target { floor: string; room?: string }
/** The labels that the map shows now. */
let labels: (Target & { box: Box })[] = [];

function storeys(): Storey[] {
  const wanted = shownFloor.choice === robotsFloor ? state.delivery?.floor : shownFloor.choice;
  const floors = state.building ?? [];
  const chosen = floors.filter((floor) => floor.name === wanted);
  let top = 0;
  return (chosen.length > 0 ? chosen : floors).map((floor) => {
    const [low, high] = (floor.map && floorBox(floor.map)) ?? [[0, 0], [0, 0]];
    const shift: Point = [-(floor.lifts[0]?.at[0] ?? high[0]), top - low[1]];
    top += high[1] - low[1] + gap;
    return { floor, shift, box: [add(low, shift), add(high, shift)] };
  });
}

export function buildingBox(): Box {
  return bounds(storeys().flatMap(({ box }) => [box[0], add(box[1], [0, gap / 2])]));
}

/** Returns the offset at which the robot's floor is drawn, or nothing if that floor is not shown. */
export function robotShift(): Point | undefined {
  return state.building ? storeys().find(({ floor }) => floor.name === state.delivery?.floor)?.shift : [0, 0];
}

// A room's name stands behind its door, which the robot faces.
const nameplate = ({ at, yaw }: Place): Point => add(at, [Math.cos(yaw), Math.sin(yaw)]);

/** A tap means a room only if the map shows that room's name, so nobody orders what they could not read. */
export function targetAt(p: Point, reach: number): Target | undefined {
  const tapped = labels.find(({ box }) => contains(box, p));
  if (tapped) return tapped;
  const storey = storeys().find(({ box }) => contains(box, p));
  if (!storey) return undefined;
  const floor = storey.floor.name;
  const away = (room: Place): number => distance(add(nameplate(room), storey.shift), p);
  const nearest = storey.floor.rooms.filter((room) => away(room) < reach).sort((a, b) => away(a) - away(b))[0];
  return labels.find(({ room }) => room !== undefined && room === nearest?.name) ?? { floor };
}

export const allOrders = (): DeliveryOrder[] => (state.fleet ? state.fleet_orders : state.delivery?.orders) ?? [];
export const isOpen = (order: DeliveryOrder): boolean => !["delivered", "canceled", "failed", "returned"].includes(order.state);
const goesBack = (order: DeliveryOrder): boolean => ["returning", "unloading"].includes(order.state);

function drawDoors(pen: Pen, floor: string): void {
  for (const { name, at, yaw, width, fire } of state.doors?.filter((door) => door.floor === floor) ?? []) {
    const jamb = (side: number): Point => add(at, [-Math.sin(yaw) * side * width / 2, Math.cos(yaw) * side * width / 2]);
    pen.line([jamb(-1), jamb(1)], fire ? "hazard" : "plan", 3, state.open_doors?.[name.toLowerCase()] ? [1, 6] : []);
  }
}

export function drawBuilding(pen: Pen): void {
  const all = storeys();
  const shafts = new Map<string, Point[]>();
  for (const { floor, shift } of all) {
    for (const lift of floor.lifts) shafts.set(lift.name, [...shafts.get(lift.name) ?? [], add(lift.at, shift)]);
  }
  for (const stops of shafts.values()) pen.line(stops, "line", 2 * halfCabin * pen.view.scale);
  for (const { floor, shift } of all) {
    pen.shift = shift;
    pen.floor(floor.map);
    pen.walls(floor.map);
    drawDoors(pen, floor.name);
    for (const dock of floor.docks) pen.dock(dock, state.body?.radius ?? 0);
    for (const { name, at } of floor.lifts) {
      const lift = state.lifts?.[name];
      if (lift?.floor !== floor.name) continue;
      pen.outline(rectangle(add(at, [-halfCabin, -halfCabin]), add(at, [halfCabin, halfCabin])), "plan", lift.open ? [4, 5] : []);
    }
  }
  pen.shift = [0, 0];
  for (const stops of shafts.values()) pen.line(stops, "quiet", 1.5, [1, 6]);
}

/** Labels come in the order of their importance, since a later one gives way to an earlier one. */
export function drawOrders(pen: Pen): void {
  const minLabelScale = 9; // pixels a metre
  const all = storeys();
  const orders = allOrders();
  const queue = orders.filter((order) => isOpen(order) && !goesBack(order)).map((order) => order.room);
  const ended = new Map(orders.map((order) => [order.room, order.state]));
  const rooms = all.flatMap(({ floor, shift }) =>
    floor.rooms.map((room) => ({ floor: floor.name, room: room.name, at: add(nameplate(room), shift) })));
  const label = (target: Target, at: Point, text: string, style?: LabelStyle): void => {
    const box = pen.label(at, text, style);
    if (box) labels.push({ ...target, box });
  };
  // A floor that is shown alone has its rooms' names even on a phone, where they must be staggered.
  const alone = all.length === 1;
  const leeway = alone ? 1 : 0;
  labels = [];
  for (const { floor, box } of all) {
    // The floors of a tall building are drawn too small to have their names between them.
    const cramped = !alone && gap * pen.view.scale < 16;
    const [[left, bottom], [, top]] = box;
    const at: Point = cramped ? [left - 72 / pen.view.scale, (bottom + top) / 2] : [left, top + (alone ? 32 : 12) / pen.view.scale];
    label({ floor: floor.name }, at, `Floor ${floor.name}`, { ink: "quiet", ground: "page", fromLeft: true });
  }
  for (const r of rooms.filter(({ room }) => queue.includes(room))) {
    // A fleet has no one queue.
    const place = state.fleet ? "→" : `${(queue.indexOf(r.room) + 1).toFixed(0)} ·`;
    label(r, r.at, `${place} ${r.room}`, { ink: "on-accent", ground: "accent", leeway: 1 });
  }
  for (const r of rooms.filter(({ room }) => !queue.includes(room))) {
    if (ended.get(r.room) === "delivered") label(r, r.at, `✓ ${r.room}`, { ground: "tint", leeway });
    else if (![undefined, "canceled"].includes(ended.get(r.room))) label(r, r.at, `× ${r.room}`, { ink: "hazard", leeway });
    else if (alone || pen.view.scale > minLabelScale) label(r, r.at, r.room, { leeway });
  }
}

/** Draws the robots of a fleet with their names. A silent one is grey, where it was last heard. */
export function drawFleet(pen: Pen): void {
  const { radius = 0, footprint } = state.body ?? {};
  const shifts = new Map(storeys().map(({ floor, shift }) => [floor.name, shift]));
  const shown = (state.fleet?.robots ?? []).flatMap(({ name, floor, pose, silent }) => {
    const shift = shifts.get(floor ?? "");
    // The page's own robot tells its pose more often.
    const now = name === state.fleet?.own && floor === state.delivery?.floor ? state.robot ?? pose : pose;
    return shift && now ? [{ name, silent, at: add(now.at, shift), yaw: now.yaw }] : [];
  });
  for (const robot of shown) pen.robot(robot, radius, footprint, robot.silent ? "quiet" : "accent");
  // A name stands right beside its robot or nowhere, so that it cannot be taken for another's.
  const offset = Math.max(radius, 8 / pen.view.scale) + 4 / pen.view.scale;
  for (const { name, silent, at } of shown) {
    const text = silent ? `${name} · silent` : name;
    const style: LabelStyle = { ink: "card", ground: silent ? "quiet" : "ink" };
    const placed = pen.label(add(at, [offset, 0]), text, { ...style, fromLeft: true });
    if (!placed) pen.label(add(at, [-offset, 0]), text, { ...style, fromRight: true });
  }
}
