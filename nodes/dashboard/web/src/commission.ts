// The panel in which a building is commissioned: its tools on the map, its mistakes, and saving it.

import type { DraftFloor, Point, Pose, Problem } from "./api";
import { button, element, fill, find, make, write } from "./dom";
import { canUndo, changeFloor, download, draft, mapOf, onDraft, revision, save, undo } from "./draft";
import { chooseFloor, onFloorChosen, showFloors, shownFloor } from "./draft-floors";
import { connectItem, robotOn, showItem } from "./draft-item";
import { drawDraft, type Item, itemAt, type Kind, kinds } from "./draft-map";
import { place, rounded, steps } from "./draft-taps";
import { sentence } from "./format";
import { state, watch } from "./live";
import { use, view } from "./map";
import { isOpen, onTab } from "./tabs";
import { distance } from "./view";

const tools = find("draft-tools", HTMLFormElement);
const tool = tools.elements.namedItem("tool") as RadioNodeList;
const liftChooser = find("draft-lift", HTMLSelectElement);

let chosen: Item | undefined;
/** The taps so far. They are for the errand, or else for the tool. */
let taps: Point[] = [];
let errand: { hints: string[]; done: (taps: Point[]) => void } | undefined;

const toolKind = (): Kind | undefined => kinds.find((kind) => kind === tool.value);

function choose(item: Item | undefined): void {
  chosen = item;
  errand = undefined;
  taps = [];
  update();
}

/** Adds something to a floor, and chooses it. */
async function add(floor: DraftFloor, kind: Kind, edit: Parameters<typeof changeFloor>[1]): Promise<void> {
  const added = await changeFloor(floor.name, edit);
  const now = shownFloor();
  if (!added || now?.name !== floor.name) return;
  chosen = { kind, index: now[kind].length - 1 };
  // A building has many rooms in a row, and few of the rest.
  if (kind !== "rooms" && taps.length === 0) tool.value = "select";
  update();
}

function tap(floor: DraftFloor, at: Point): void {
  element("map").focus({ preventScroll: true }); // A field that is being typed in must be entered for the item that it shows.
  const kind = toolKind();
  const hints = errand?.hints ?? (kind && steps[kind]);
  if (!hints) {
    choose(itemAt(floor, at, Math.max(0.3, 18 / view.scale)));
    element("item").scrollIntoView({ block: "nearest" });
    return;
  }
  taps.push([rounded(at[0]), rounded(at[1])]);
  if (taps.length === hints.length) {
    const [all, done, lift] = [taps, errand?.done, liftChooser.value];
    taps = [];
    errand = undefined;
    if (done) done(all);
    else if (kind) void add(floor, kind, (copy, whole) => { place(copy, whole, kind, all, lift); });
  }
  update();
}

function useMap(floor: DraftFloor | undefined): void {
  element("draft-floors").hidden = !isOpen("building") || draft.floors.length === 0;
  if (!isOpen("building")) return;
  if (!floor) {
    use({ hideCleaned: true });
    return;
  }
  const kind = toolKind();
  use({
    hint: (errand?.hints ?? (kind && steps[kind]))?.[taps.length] ?? "Tap something to change it",
    tap: (at) => { tap(floor, at); },
    cancel: () => { choose(undefined); },
    ownMap: { layer: mapOf(floor)?.map, hasRobot: () => !!robotOn(floor) },
    draw: (pen) => {
      drawDraft(pen, floor, chosen);
      pen.line(taps, "plan", 2, [6, 5]);
      pen.discs(taps, 5).fill("plan");
    },
  });
}

/** Returns the docks that the robot knows on a floor's map, and the floor lacks. */
function docksOnOffer(floor: DraftFloor): Pose[] {
  const samePlace = 0.5; // m
  return mapOf(floor)?.docks.filter((known) => floor.docks.every(({ at }) => distance(at, known.at) > samePlace)) ?? [];
}

function showTools(floor: DraftFloor | undefined): void {
  element("draft-editor").hidden = !floor;
  button("draft-undo").disabled = !canUndo() && taps.length === 0;
  button("known-dock").hidden = !floor || tool.value !== "docks" || docksOnOffer(floor).length === 0;
  const missing = draft.lifts.map(({ name }) => name).filter((name) => !floor?.lifts.some((stop) => stop.name === name));
  element("draft-lifts").hidden = tool.value !== "lifts" || missing.length === 0;
  // The key makes all options new when the list changes, so that the first is chosen.
  fill(liftChooser, [...missing, ""], (name) => [name, missing], (name) => new Option(name || "A new lift", name));
}

function showOnMap({ floor, at }: Problem): void {
  if (!floor || !at) return;
  tool.value = "select";
  chooseFloor(floor);
  view.middle = at;
  view.following = false;
  const shown = shownFloor();
  choose(shown && itemAt(shown, at, 0.01));
}

function problemRow([problem, number]: [Problem, number]): HTMLElement {
  const made = make("li", {}, make("div", {}, `${number.toFixed(0)}. ${sentence(problem.text)}`));
  if (problem.at) made.append(make("button", { onclick: () => { showOnMap(problem); } }, "Show"));
  return made;
}

function showVerdict(): void {
  const { checked = false, problems = [], saved = 0, file = "", revision: checkedRevision } = state.commission ?? {};
  const current = checked && checkedRevision === revision;
  const count = problems.length === 1 ? "1 mistake" : `${problems.length.toFixed(0)} mistakes`;
  element("draft-result").hidden = draft.floors.length === 0;
  write(element("draft-verdict"), !current ? "Checking…" : problems.length === 0 ? "No mistakes" : count);
  fill(element("draft-problems"), problems.map((problem, i): [Problem, number] => [problem, i + 1]), (entry) => entry, problemRow);
  // A press during a check is not lost, since the robot checks again before it answers.
  button("save-building").disabled = button("download-building").disabled = problems.length > 0;
  write(element("draft-saved"), saved === 0 ? "" : saved === revision ? `Saved as ${file}` : `Changed since it was saved as ${file}`);
}

function update(): void {
  const floor = shownFloor();
  showFloors();
  showTools(floor);
  showItem(floor, chosen);
  showVerdict();
  useMap(floor);
}

connectItem({
  choose,
  aim: (hints, done) => {
    errand = { hints, done };
    taps = [];
    update();
  },
});
tools.onchange = (): void => { choose(undefined); };
button("draft-undo").onclick = (): void => {
  const halfPlaced = taps.length > 0;
  choose(undefined);
  if (!halfPlaced) void undo();
};
button("known-dock").onclick = (): void => {
  const floor = shownFloor();
  if (floor) void add(floor, "docks", ({ docks }) => docks.push(...docksOnOffer(floor)));
};
button("save-building").onclick = save;
button("download-building").onclick = download;

onFloorChosen(() => { choose(undefined); });
onDraft(update);
onTab(() => { choose(undefined); });
watch(["floors"], update);
watch(["robot"], () => { if (chosen) showItem(shownFloor(), chosen); });
