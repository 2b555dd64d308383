// The panel that starts a cleaning, or sends the robot somewhere.

import type { Order, Point } from "./api";
import { button, element, onSubmit, write } from "./dom";
import { roomAt } from "./floor";
import { drawChosenHazard, tapHazard } from "./hazards";
import { has, onOtherFloor, state, watch } from "./live";
import { type Tool, use } from "./map";
import { Picker } from "./picker";
import { move, startJob } from "./status";
import { isOpen, onTab } from "./tabs";
import { rectangle } from "./view";

const spotRadius = 0.75; // m, the robot's default

let zone: Point[] | undefined;
let spot: Point | undefined;
const picker = new Picker("clean-rooms", update);
const form = onSubmit("panel-clean", (values) => {
  const strategy = has("go") ? values.get("strategy") as string : "bounce"; // A robot without a navigator can only bounce.
  const order: Order = { mode: values.get("mode") as string, strategy, ...plan().where };
  return startJob("clean", order);
});
const target = form.elements.namedItem("target") as RadioNodeList;

function pickRoom(at: Point): void {
  if (tapHazard(at)) return;
  if (roomAt(at)) target.value = "rooms";
  picker.toggle(roomAt(at));
}

function plan(): { label: string; where: Order | undefined; tool: Tool } {
  const rooms = picker.rooms;
  switch (target.value) {
    case "rooms":
      return {
        label: rooms.length === 1 ? "Clean 1 room" : `Clean ${rooms.length.toFixed(0)} rooms`,
        where: rooms.length > 0 ? { rooms: rooms.map((room) => room.name) } : undefined,
        tool: {
          hint: state.rooms?.list.length ? "Tap rooms in the order of cleaning" : "Rooms appear once the home is mapped",
          tap: pickRoom,
          draw: drawChosenHazard,
          rooms: picker.ids,
        },
      };
    case "zone":
      return {
        label: "Clean the zone", where: zone && { zone },
        tool: {
          hint: "Drag a box, or tap two corners",
          span: { shape: "box", done: (from, to) => { zone = rectangle(from, to); update(); } },
          draw: (pen) => { if (zone) pen.outline(zone, "plan"); },
        },
      };
    case "spot":
      return {
        label: "Clean the spot", where: spot && { spots: [spot] },
        tool: {
          hint: "Tap the spot",
          tap: (at) => { spot = at; update(); },
          draw: (pen) => {
            pen.discs(spot ? [spot] : [], spotRadius * pen.view.scale).fill("plan", 0.16);
            pen.stroke("plan", 2);
          },
        },
      };
    case "go":
      return { label: "", where: undefined, tool: { hint: "Tap where the robot is to go", tap: (to) => void move("go", { to }) } };
    default:
      return { label: "Clean everywhere", where: {}, tool: { tap: pickRoom, draw: drawChosenHazard } };
  }
}

function update(): void {
  const { label, where, tool } = plan();
  element("clean-rooms").hidden = target.value !== "rooms";
  for (const id of ["start", "clean-mode"]) element(id).hidden = !label;
  element("clean-strategy").hidden = !label || !has("go");
  button("explore").hidden = !!state.rooms?.list.length || !has("go");
  button("start").disabled = !where;
  write(element("start-label"), label);
  if (isOpen("clean")) use(tool);
}

form.onchange = update;
button("explore").onclick = (): unknown => startJob("explore");
onTab(update);
watch(["features"], update);
onOtherFloor(() => {
  zone = spot = undefined;
  update();
});
