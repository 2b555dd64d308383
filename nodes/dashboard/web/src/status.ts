// What the robot is doing, and the buttons that are always in view.

import { button, element, find, write } from "./dom";
import { has, online, state, watch } from "./live";
import { ask } from "./notices";
import { area, describe, percent, plain } from "./words";

const doing: Partial<Record<string, string>> = {
  starting: "Getting ready", undocking: "Leaving the dock", returning: "Going home", refilling: "Waiting for water", lost: "Looking for itself",
  driving: "On the way", calling_lift: "Waiting for the lift", boarding: "Entering the lift", riding: "Riding the lift",
  leaving_lift: "Leaving the lift", at_door: "At the door",
};

const onErrand = (): boolean => state.errand?.failure === "";
const work = (): string => (state.mission ?? state.delivery)?.state ?? "idle";

function headline(): string {
  if (!online) return "Connecting…";
  if (state.emergency_stop) return "Stopped";
  if (state.driven) return "Driven by hand";
  if (onErrand()) return "Going there";
  if (work() !== "idle") return doing[work()] ?? plain(work());
  return state.battery?.charging ? "On the dock" : "Standing by";
}

function detail(): string {
  const { mission, delivery } = state;
  if (delivery) {
    const next = delivery.orders.find((order) => order.state === "under_way" || order.state === "at_door");
    return `Floor ${delivery.floor}` + (next ? ` · for room ${next.room}` : "");
  }
  if (!mission?.job) return online ? "Ready" : "";
  if (mission.outcome) return `Last run: ${plain(mission.outcome).toLowerCase()}` + (mission.cleaned > 0 ? ` · ${area(mission.cleaned)}` : "");
  if (mission.job === "dock") return "";
  if (mission.cleaned > 0) return `${area(mission.cleaned)} · ${describe(mission.order)}`;
  return mission.mapped > 0 ? `${area(mission.mapped)} mapped` : mission.job === "clean" ? describe(mission.order) : "";
}

function gauge(name: string, share: number | null | undefined): void {
  element(name).hidden = typeof share !== "number";
  write(element(`${name}-level`), percent(share ?? 0));
}

watch(["mission", "delivery", "battery", "water", "emergency_stop", "driven", "errand", "features"], () => {
  const { mission, battery } = state;
  const busy = work() !== "idle";
  document.body.classList.toggle("offline", !online);
  write(element("state"), headline());
  write(element("detail"), detail());
  document.title = `${headline()} · Wend`;

  button("pause").hidden = !busy || work() === "paused";
  button("resume").hidden = work() !== "paused";
  button("stop").hidden = !(busy && has("clean")) && !onErrand();
  button("home").hidden = !has("clean") || !has("go") || (!busy && !!battery?.charging);
  const progress = find("progress", HTMLProgressElement);
  progress.hidden = !busy || mission?.job !== "clean";
  progress.value = mission?.progress ?? 0;

  gauge("battery", battery?.level);
  gauge("water", has("clean") ? state.water : null);
  element("battery").querySelector("use")?.setAttribute("href", battery?.charging ? "#i-bolt" : "#i-battery");
  button("emergency").classList.toggle("on", !!state.emergency_stop);
  write(element("emergency-label"), state.emergency_stop ? "Release stop" : "Emergency stop");
});

// A hurried second press must not undo the first.
const holdFor = 1500; // ms
let stoppedAt = -holdFor;
button("emergency").onclick = (event): void => {
  const on = !state.emergency_stop || event.timeStamp - stoppedAt < holdFor;
  if (on && !state.emergency_stop) stoppedAt = event.timeStamp;
  void ask("PUT", "emergency-stop", { on });
};

/** Lets the drive panel hand the robot back before it is told to move. */
export const before = { moving: (): Promise<void> => Promise.resolve() };

export async function move(path: string, body?: object): Promise<boolean> {
  await before.moving();
  return ask("POST", path, body);
}

button("pause").onclick = (): unknown => ask("POST", "mission/pause");
button("stop").onclick = (): unknown => ask("POST", "mission/stop");
button("resume").onclick = (): unknown => move("mission/resume");
button("home").onclick = (): unknown => move("mission", { job: "dock" });
