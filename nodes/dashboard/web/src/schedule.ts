// The panel of schedules.

import { newID, type Schedule, type StoredSchedule } from "./api";
import { button, element, fill, iconButton, make, onSubmit, removeButton, row, write } from "./dom";
import { state, watch } from "./live";
import { command, offerUndo, warn } from "./notices";
import { Picker } from "./picker";
import { capitalize, describe, dateTime } from "./format";

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const picker = new Picker("schedule-rooms", () => undefined);
const weeks: Partial<Record<string, string>> = {
  "mon,tue,wed,thu,fri": "Weekdays", "sat,sun": "Weekends", "mon,tue,wed,thu,fri,sat,sun": "Every day",
};

/** The schedule that the form changes. Without one, the form adds. */
let edited: StoredSchedule | undefined;
/** The schedule that was added last. Adding it again uses the same id, so the robot has it only once. */
let added: { id: string; content: string } | undefined;

function onShownFloor(): StoredSchedule[] {
  return (state.schedules ?? []).filter(({ floor }) => !state.floors || floor === state.floors.shown);
}

function put(id: string, { days, time, time_zone, order, enabled, floor, room_ids }: Schedule): Promise<boolean> {
  return command("PUT", `schedules/${id}`, { days, time, time_zone, order, enabled, floor, room_ids });
}

function idForAdding(schedule: Schedule): string {
  const content = ({ days, time, time_zone, order, room_ids = [] }: Schedule): string =>
    JSON.stringify([days, time, time_zone, order.mode, order.strategy, order.zone, order.spots, room_ids]);
  const twin = onShownFloor().find((other) => content(other) === content(schedule));
  if (twin) return twin.id;
  const changedSince = state.schedules?.some((other) => other.id === added?.id);
  if (changedSince || added?.content !== content(schedule)) added = { id: newID(), content: content(schedule) };
  return added.id;
}

const form = onSubmit("schedule-form", async (values) => {
  const schedule: Schedule = {
    days: values.getAll("day") as string[], time: values.get("time") as string, time_zone: values.get("zone") as string,
    order: { ...edited?.order, mode: values.get("mode") as string, rooms: picker.rooms.map((room) => room.name) },
    floor: state.floors?.shown, room_ids: picker.ids, enabled: edited?.enabled ?? true,
  };
  if (schedule.days.length === 0) {
    warn("Choose at least one day");
    return;
  }
  const editedID = edited?.id;
  const accepted = await put(editedID ?? idForAdding(schedule), schedule);
  // A late answer must not end an edit that has begun since.
  if (accepted && edited?.id === editedID) edit(undefined);
});

const zones = form.elements.namedItem("zone") as HTMLSelectElement;
const offerZone = (zone: string): void => { zones.append(new Option(zone.replace(/_/g, " "), zone)); };
new Set([ownZone, ...Intl.supportedValuesOf("timeZone")]).forEach(offerZone);

/** Puts a schedule into the form, or makes the form add again. */
function edit(s: StoredSchedule | undefined): void {
  edited = s;
  write(element("schedule-save"), s ? "Save the changes" : "Add to the schedule");
  button("schedule-cancel").hidden = !s;
  update();
  if (!s) return;
  for (const day of form.querySelectorAll<HTMLInputElement>("[name=day]")) {
    day.checked = s.days.some((name) => name.toLowerCase() === day.value);
  }
  if (![...zones.options].some((option) => option.value === s.time_zone)) offerZone(s.time_zone);
  zones.value = s.time_zone;
  (form.elements.namedItem("time") as HTMLInputElement).value = s.time.padStart(5, "0");
  (form.elements.namedItem("mode") as RadioNodeList).value = s.order.mode?.toLowerCase() ?? "vacuum";
  picker.set(s.room_ids ?? []);
  form.scrollIntoView({ block: "nearest" });
}

function title({ time, days, time_zone }: Schedule): string {
  return `${time} · ${weeks[days.join()] ?? days.map(capitalize).join(", ")}${time_zone === ownZone ? "" : ` · ${time_zone}`}`;
}

function detail({ order, enabled, next, gone = [], waiting }: StoredSchedule): string {
  const when = waiting ? "waits for the cleaning under way" : enabled ? `next ${dateTime(next)}` : "off";
  const lost = gone.length > 0 && `${gone.join(", ")} ${gone.length === 1 ? "is" : "are"} gone; edit this schedule`;
  const nothingLeft = gone.length > 0 && gone.length === order.rooms?.length;
  return [describe(order), lost, !nothingLeft && when].filter(Boolean).join(" · ");
}

function scheduleRow(s: StoredSchedule): HTMLElement {
  const current = (): StoredSchedule => state.schedules?.find((other) => other.id === s.id) ?? s;
  const toggle = make("input", { type: "checkbox", role: "switch", ariaLabel: title(s) });
  toggle.onchange = async (): Promise<void> => {
    const accepted = await put(s.id, { ...current(), enabled: toggle.checked });
    if (!accepted) toggle.checked = !toggle.checked;
  };
  const remove = removeButton(`Remove ${title(s)}`, async () => {
    const removed = current();
    if (await command("DELETE", `schedules/${s.id}`)) offerUndo(`Removed the schedule ${title(s)}`, () => put(s.id, removed));
  });
  const change = iconButton("edit", `Edit ${title(s)}`, () => { edit(current()); });
  return row(title(s), "", make("label", { className: "switch" }, toggle), change, remove);
}

function update(): void {
  const all = onShownFloor();
  fill(element("schedules"), all, (s) => [s.id, title(s)], scheduleRow).forEach((made, i) => {
    const s = all[i];
    const toggle = made.querySelector("input");
    if (!s || !toggle) return;
    toggle.checked = s.enabled;
    made.setAttribute("aria-current", String(s.id === edited?.id));
    made.querySelector("small")?.replaceChildren(detail(s));
  });
}

button("schedule-cancel").onclick = (): void => { edit(undefined); };
watch(["schedules", "rooms", "floors"], () => {
  edited = onShownFloor().find((s) => s.id === edited?.id);
  if (edited) update();
  else edit(undefined);
});
