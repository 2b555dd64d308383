// The floors of a draft: which one is shown, and adding, naming, ordering and removing them.

import { ask, type DraftFloor } from "./api";
import { button, element, fill, find, iconButton, input, make, onSubmit, removeButton, write } from "./dom";
import { change, changeFloor, draft, mapOf } from "./draft";
import { renumber, unused } from "./draft-names";
import { state } from "./live";
import { view } from "./map";
import { command, inform, warn } from "./notices";
import { startJob } from "./status";

// The leading space keeps this apart from the floors' names.
const liveMap = " live";
const chooser = find("draft-floor", HTMLSelectElement);
const sources = find("floor-source", HTMLSelectElement);
let choice = "";
let onChoice = (): void => undefined;

export function onFloorChosen(listen: () => void): void {
  onChoice = listen;
}

/** Returns nothing while the robot's own map is shown. */
export function shownFloor(): DraftFloor | undefined {
  return choice === liveMap ? undefined : draft.floors.find(({ name }) => name === choice) ?? draft.floors[0];
}

export function chooseFloor(name: string): void {
  choice = name;
  view.following = true;
  onChoice();
}

/** Copies a map of the robot's, and returns the copy's id. */
async function takeMap(floor: number): Promise<number | undefined> {
  const answer = await ask<{ id: number }>("commission/maps", { floor });
  if (typeof answer !== "string") return answer.id;
  warn(answer);
  return undefined;
}

/** Returns all of a floor but its docks, as it would be on another. */
function placesLike(model: DraftFloor, name: string): Pick<DraftFloor, "map" | "rooms" | "doors" | "lifts"> {
  const { map, rooms, doors, lifts } = structuredClone(model);
  for (const place of [...rooms, ...doors]) place.name = renumber(place.name, model.name, name);
  return { map, rooms, doors, lifts };
}

async function addFloor(): Promise<void> {
  const name = input("new-floor-name").value.trim() || input("new-floor-name").placeholder;
  const source = JSON.parse(sources.value) as number | string;
  const model = draft.floors.find((floor) => floor.name === source);
  const map = model?.map ?? await takeMap(Number(source));
  if (map === undefined) return;
  const floor: DraftFloor = { name, map, rooms: [], docks: [], doors: [], lifts: [], ...model && placesLike(model, name) };
  if (!await change(({ floors }) => floors.push(floor))) return;
  input("new-floor-name").value = "";
  chooseFloor(name);
}

function floorRow({ name }: DraftFloor): HTMLElement {
  const field = make("input", { value: name, maxLength: 64, autocomplete: "off", ariaLabel: `The name of floor ${name}` });
  field.onchange = async (): Promise<void> => {
    const next = field.value.trim();
    const wasShown = shownFloor()?.name === name;
    if (!await changeFloor(name, (floor) => { floor.name = next; })) field.value = name;
    else if (wasShown) chooseFloor(next);
  };
  const move = (by: number): unknown => changeFloor(name, (floor, { floors }) => {
    const i = floors.indexOf(floor);
    floors.splice(Math.max(0, i + by), 0, ...floors.splice(i, 1));
  });
  return make("li", {}, field, make("small", {}),
    iconButton("up", `Move floor ${name} up`, () => move(1)), iconButton("down", `Move floor ${name} down`, () => move(-1)),
    removeButton(`Remove floor ${name}`, () =>
      confirm(`Remove floor ${name} with all that is on it?`) && changeFloor(name, (floor, { floors }) => floors.splice(floors.indexOf(floor), 1))));
}

function fillOptions(select: HTMLSelectElement, options: [value: string, label: string][]): void {
  fill(select, options, (option) => option, ([value, label]) => new Option(label, value));
}

const twinsOf = (floor: DraftFloor, floors: DraftFloor[]): DraftFloor[] => floors.filter((other) => other !== floor && other.map === floor.map);

export function showFloors(): void {
  const topFirst = [...draft.floors].reverse();
  const shown = shownFloor();
  fillOptions(chooser, [...topFirst.map(({ name }): [string, string] => [name, `Floor ${name}`]), [liveMap, "The robot's own map"]]);
  chooser.value = shown?.name ?? liveMap;
  const mapped = state.floors?.list ?? [{ id: 0, name: "the map" }];
  fillOptions(sources, [
    ...mapped.map(({ id, name }): [string, string] => [JSON.stringify(id), `Robot: ${name}`]),
    ...topFirst.map(({ name }): [string, string] => [JSON.stringify(name), `Like floor ${name}`]),
  ]);
  input("new-floor-name").placeholder = unused(topFirst[0]?.name.match(/^\d+$/)?.[0] ?? "1", draft.floors);
  fill(element("draft-floor-list"), topFirst, ({ name }) => name, floorRow).forEach((made, i) => {
    const rooms = topFirst[i]?.rooms.length ?? 0;
    made.setAttribute("aria-current", String(topFirst[i] === shown));
    made.querySelector("small")?.replaceChildren(rooms === 1 ? "1 room" : `${rooms.toFixed(0)} rooms`);
  });
  button("retake-map").hidden = !shown;
  button("copy-floor").hidden = !shown || twinsOf(shown, draft.floors).length === 0;
  write(button("copy-floor"), `Copy floor ${shown?.name ?? ""} to those like it`);
  button("map-new-floor").hidden = !state.floors;
}

chooser.onchange = (): void => { chooseFloor(chooser.value); };
onSubmit("add-floor", addFloor);

button("copy-floor").onclick = (): void => {
  const shown = shownFloor();
  if (!shown) return;
  const names = twinsOf(shown, draft.floors).map(({ name }) => name).join(", ");
  if (!confirm(`Replace the rooms, doors and lifts of floor ${names} with those of floor ${shown.name}?`)) return;
  void changeFloor(shown.name, (model, { floors }) => {
    for (const twin of twinsOf(model, floors)) Object.assign(twin, placesLike(model, twin.name));
  });
};

button("retake-map").onclick = async (): Promise<void> => {
  const shown = shownFloor();
  const old = shown && mapOf(shown);
  const map = old && await takeMap(old.source);
  if (!old || !map) return;
  const taken = await change(({ floors }) => { for (const floor of floors) if (floor.map === old.id) floor.map = map; });
  if (taken) inform("The floor has the robot's present map. See that its places still fit");
};

button("map-floor").onclick = async (): Promise<void> => { if (await startJob("explore")) chooseFloor(liveMap); };
button("map-new-floor").onclick = async (): Promise<void> => {
  if (!confirm("Is the robot on a floor that it has not mapped? It begins a new map.")) return;
  if (await command("POST", "floors", { action: "new" })) chooseFloor(liveMap);
};
