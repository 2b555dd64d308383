// The panel of schedules.

import type { Planned, Schedule } from "./api";
import { element, fill, make, onSubmit, removeButton, row } from "./dom";
import { state, watch } from "./live";
import { ask } from "./notices";
import { Picker } from "./picker";
import { capital, describe, moment } from "./words";

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const picker = new Picker("schedule-rooms", () => undefined);
const weeks: Partial<Record<string, string>> = { "mon,tue,wed,thu,fri": "Weekdays", "sat,sun": "Weekends", "mon,tue,wed,thu,fri,sat,sun": "Every day" };

function put(id: string, { days, time, time_zone, order, enabled }: Schedule): Promise<boolean> {
  return ask("PUT", `schedules/${id}`, { days, time, time_zone, order, enabled });
}

const form = onSubmit("schedule-form", (values) => put(Date.now().toString(36), {
  days: values.getAll("day") as string[], time: values.get("time") as string, time_zone: values.get("zone") as string, enabled: true,
  order: { mode: values.get("mode") as string, rooms: picker.rooms.map((room) => String(room.id)) }, // an id outlasts a new name
}));

for (const zone of new Set([ownZone, ...Intl.supportedValuesOf("timeZone")])) {
  form.querySelector("select")?.append(new Option(zone.replace(/_/g, " "), zone));
}

function title({ time, days, time_zone }: Schedule): string {
  return `${time} · ${weeks[days.join()] ?? days.map(capital).join(", ")}${time_zone === ownZone ? "" : ` · ${time_zone}`}`;
}

function detail({ order, enabled, next }: Planned): string {
  const gone = order.rooms?.find((name) => !state.rooms?.list.some((room) => room.name.toLowerCase() === name.toLowerCase() || String(room.id) === name));
  return `${describe(order)} · ${gone ? "one of its rooms is gone; schedule this anew" : enabled ? `next ${moment(next)}` : "off"}`;
}

watch(["schedules", "rooms"], () => {
  const all = state.schedules ?? [];
  fill(element("schedules"), all, (s) => [s.id, title(s), s.order], (s) => {
    const toggle = make("input", { type: "checkbox", role: "switch", ariaLabel: title(s) });
    toggle.onchange = async (): Promise<void> => {
      if (!await put(s.id, { ...s, enabled: toggle.checked })) toggle.checked = !toggle.checked;
    };
    return row(title(s), "", make("label", { className: "switch" }, toggle), removeButton(`Remove ${title(s)}`, () => void ask("DELETE", `schedules/${s.id}`)));
  }).forEach((made, i) => {
    const [s, toggle] = [all[i], made.querySelector("input")];
    if (!s || !toggle) return;
    toggle.checked = s.enabled;
    made.querySelector("small")?.replaceChildren(detail(s));
  });
});
