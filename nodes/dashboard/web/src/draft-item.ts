// The card in which a room, a dock, a door or a lift of a draft is named, moved, turned and removed.

import type { DraftDoor, DraftFloor, DraftLift, Place, Point, Pose } from "./api";
import { button, element, input, write } from "./dom";
import { changeFloor, mapOf } from "./draft";
import { homeFloor, type Item, liftOf } from "./draft-map";
import { heading, rounded, steps } from "./draft-taps";
import { state } from "./live";

type Thing = Pose | Place | DraftDoor;

/** What the card needs of the map. */
export interface Aiming {
  /** Asks for a tap for each hint. */
  aim: (hints: string[], done: (taps: Point[]) => void) => void;
  choose: (item: Item | undefined) => void;
}

const titles = { rooms: "Room", docks: "Dock", doors: "Door", lifts: "Lift" };
const sizes = { "item-door-width": "door_width", "item-width": "width", "item-depth": "depth" } as const;
const degree = Math.PI / 180;

let shown: { floor: DraftFloor; item: Item; thing: Thing } | undefined;

/** The robot's pose means something only on a copy of the map that it is on. */
export const robotOn = (floor: DraftFloor): Pose | undefined =>
  (state.floors && mapOf(floor)?.source !== state.floors.shown ? undefined : state.robot ?? undefined);

/** Leaves alone a field that is being typed in. */
function showField(id: string, value: string | number | undefined): void {
  const field = input(id);
  (field.closest("label") ?? field).hidden = value === undefined;
  if (document.activeElement !== field) field.value = String(value ?? "");
}

export function showItem(floor: DraftFloor | undefined, item: Item | undefined): void {
  const thing = item && floor?.[item.kind][item.index];
  shown = floor && item && thing && { floor, item, thing };
  element("item").hidden = !shown;
  if (!floor || !item || !thing) return;
  const isHome = item.kind === "docks" && item.index === 0 && floor === homeFloor();
  const lift = item.kind === "lifts" ? liftOf(thing as Place) : undefined;
  write(element("item-kind"), isHome ? "Home dock" : titles[item.kind]);
  showField("item-name", "name" in thing ? thing.name : undefined);
  showField("item-yaw", "yaw" in thing ? Math.round(thing.yaw / degree) : undefined);
  for (const [id, size] of Object.entries(sizes)) showField(id, lift?.[size]);
  element("item-door").hidden = !("fire" in thing);
  input("item-fire").checked = "fire" in thing && thing.fire;
  button("item-turn").hidden = !("yaw" in thing);
  button("item-robot").hidden = !["rooms", "docks"].includes(item.kind) || !robotOn(floor);
  button("item-home").hidden = item.kind !== "docks" || isHome || floor !== homeFloor();
}

async function edit(fields: Partial<Place & DraftDoor>): Promise<void> {
  if (!shown) return;
  const { kind, index } = shown.item;
  await changeFloor(shown.floor.name, (floor) => { Object.assign(floor[kind][index] ?? {}, fields); });
}

/** A lift has one name and one size on all its floors. */
async function editLift(fields: Partial<DraftLift>): Promise<void> {
  if (!shown) return;
  const { index } = shown.item;
  await changeFloor(shown.floor.name, (floor, draft) => {
    const name = floor.lifts[index]?.name;
    Object.assign(draft.lifts.find((lift) => lift.name === name) ?? {}, fields);
    for (const stop of draft.floors.flatMap(({ lifts }) => lifts)) if (stop.name === name) stop.name = fields.name ?? stop.name;
  });
}

/** A field loses the focus when it is entered, so that it then shows what the robot has taken. */
function onEntered(id: string, act: (field: HTMLInputElement) => unknown): void {
  const field = input(id);
  field.onchange = (): unknown => field.reportValidity() && act(field);
  field.onkeydown = (event): void => { if (event.key === "Enter") field.blur(); };
}

export function connectItem({ aim, choose }: Aiming): void {
  onEntered("item-name", ({ value }) => (shown?.item.kind === "lifts" ? editLift : edit)({ name: value.trim() }));
  onEntered("item-yaw", ({ valueAsNumber }) => edit({ yaw: rounded(valueAsNumber * degree) }));
  for (const [id, size] of Object.entries(sizes)) onEntered(id, ({ valueAsNumber }) => editLift({ [size]: valueAsNumber }));
  input("item-fire").onchange = (): unknown => edit({ fire: input("item-fire").checked });
  button("item-robot").onclick = (): unknown => state.robot && edit(state.robot);
  button("item-move").onclick = (): void => {
    if (shown?.item.kind === "doors") aim(steps.doors, ([from, to]) => void edit({ from, to }));
    else aim([shown?.item.kind === "lifts" ? "Tap the middle of the lift's sill" : "Tap where it is to go"], ([at]) => void edit({ at }));
  };
  button("item-turn").onclick = (): void => {
    aim([shown?.item.kind === "lifts" ? "Tap the middle of the cabin" : "Tap what it is to face"], ([to]) => {
      if (to && shown && "at" in shown.thing) void edit({ yaw: heading(shown.thing.at, to) });
    });
  };
  button("item-home").onclick = async (): Promise<void> => {
    if (!shown) return;
    const { index } = shown.item;
    if (await changeFloor(shown.floor.name, ({ docks }) => docks.unshift(...docks.splice(index, 1)))) choose({ kind: "docks", index: 0 });
  };
  button("item-remove").onclick = (): void => {
    if (!shown) return;
    const { floor, item } = shown;
    choose(undefined);
    void changeFloor(floor.name, (copy) => copy[item.kind].splice(item.index, 1));
  };
}
