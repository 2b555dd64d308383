// The floors of a home: the chooser on the map, the robot's question, and naming and removing a floor.

import type { Storey } from "./api";
import { button, element, fill, find, input, make, onSubmit, write } from "./dom";
import { sentence } from "./format";
import { onOtherFloor, state, watch } from "./live";
import { view } from "./map";
import { command } from "./notices";

const chooser = find("storey", HTMLSelectElement);

const shown = (): Storey | undefined => state.floors?.list.find(({ id }) => id === state.floors?.shown);

function edit(action: string, floor?: Storey, name?: string): Promise<boolean> {
  return command("POST", "floors", { action, floor: floor && String(floor.id), name });
}

function updateChooser(): void {
  const { list = [], robot, state: knowledge } = state.floors ?? {};
  const knowsIt = knowledge === "sure" || knowledge === "browsing";
  const label = ({ id, name }: Storey): string => (id === robot && knowsIt ? `${name} · the robot is here` : name);
  element("storeys").hidden = list.length < 2;
  fill(chooser, list, (floor) => [floor.id, label(floor)], (floor) => new Option(label(floor), String(floor.id)));
  chooser.value = String(state.floors?.shown);
}

function updateQuestion(): void {
  const { list = [], alike = [], message = "", state: knowledge } = state.floors ?? {};
  element("which-floor").hidden = knowledge !== "asking" && knowledge !== "unknown";
  // The rest of the message tells of other ways to answer than these buttons.
  const [doubt = ""] = message.split("; say which");
  write(element("floor-doubt"), sentence(doubt));
  const choices = list.filter(({ id }) => alike.length === 0 || alike.includes(id));
  fill(element("floor-answers"), [...choices, undefined], (floor) => floor ?? null, (floor) =>
    make("button", { onclick: () => edit(floor ? "here" : "new", floor) }, floor?.name ?? "A new floor"));
}

function updateEditor(): void {
  const floors = state.floors;
  element("floor-editor").hidden = !floors;
  button("remove-floor").hidden = (floors?.list.length ?? 0) < 2;
  button("floor-here").hidden = floors?.state === "sure";
  input("floor-name").placeholder = shown()?.name ?? "";
}

chooser.onchange = async (): Promise<void> => {
  await edit("show", state.floors?.list.find(({ id }) => String(id) === chooser.value));
  updateChooser(); // The robot may have refused.
};
const naming = onSubmit("name-floor", async () => { if (await edit("rename", shown(), input("floor-name").value)) naming.reset(); });
button("floor-here").onclick = (): unknown => edit("here", shown());
button("new-floor").onclick = (): unknown => confirm("Is the robot on a floor that it has not mapped? It begins a new map.") && edit("new");
button("remove-floor").onclick = (): void => {
  const floor = shown();
  if (floor && confirm(`Delete ${floor.name}, with its map, rooms, zones and schedules? This cannot be undone.`)) void edit("remove", floor);
};

onOtherFloor(() => { view.following = true; });
watch(["floors"], () => {
  updateChooser();
  updateQuestion();
  updateEditor();
});
