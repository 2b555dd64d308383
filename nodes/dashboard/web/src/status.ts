// What the robot is doing, and the buttons that are always in view.

import type { Order } from "./api";
import { button, element, find, write } from "./dom";
import { fleetDetail, fleetHeadline, isFleetStopped, stoppedRobots } from "./fleet-summary";
import { has, online, refused, state, watch } from "./live";
import { command } from "./notices";
import { shieldDuring } from "./shield";
import { area, describe, outcomeName, percent, humanize } from "./format";

const stateLabels: Partial<Record<string, string>> = {
  starting: "Getting ready", undocking: "Leaving the dock", returning: "Going home", refilling: "Waiting for water",
  lost: "Looking for itself", driving: "On the way", calling_lift: "Waiting for the lift", boarding: "Entering the lift",
  riding: "Riding the lift", leaving_lift: "Leaving the lift", at_door: "At the door",
};

export const stateName = (name: string): string => stateLabels[name] ?? humanize(name);

const hasGoal = (): boolean => state.errand?.failure === "";
const activity = (): string => (state.mission ?? state.delivery)?.state ?? "idle";

function headline(): string {
  if (!online) return refused ? "Needs the token" : "Connecting…";
  if (state.fleet) return fleetHeadline();
  if (state.emergency_stop) return "Stopped";
  if (state.driven) return "Driven by hand";
  if (hasGoal()) return "Going there";
  if (activity() !== "idle") return stateName(activity());
  return state.battery?.charging ? "On the dock" : "Standing by";
}

function detail(): string {
  const { mission, delivery, floors } = state;
  if (state.fleet) return fleetDetail();
  if (delivery) {
    const next = delivery.orders.find((order) => ["fetching", "loading", "under_way", "at_door"].includes(order.state));
    return (delivery.floor ? `Floor ${delivery.floor}` : "Floor not known yet") + (next ? ` · for room ${next.room}` : "");
  }
  if (floors?.state === "browsing") return `On ${floors.list.find(({ id }) => id === floors.robot)?.name ?? "another floor"}`;
  if (!mission?.job) return online ? "Ready" : "";
  if (mission.outcome) {
    // A trip home is no run, and must not pass for the one that it has ended.
    const run = mission.job === "dock" ? state.history?.at(-1) : mission;
    if (!run) return "Ready";
    return `Last run: ${outcomeName(run.outcome).toLowerCase()}` + (run.cleaned > 0 ? ` · ${area(run.cleaned)}` : "");
  }
  if (mission.job === "dock") return "";
  if (mission.cleaned > 0) return `${area(mission.cleaned)} · ${describe(mission.order)}`;
  return mission.mapped > 0 ? `${area(mission.mapped)} mapped` : mission.job === "clean" ? describe(mission.order) : "";
}

function gauge(name: string, share: number | null | undefined): void {
  element(name).hidden = typeof share !== "number";
  write(element(`${name}-level`), percent(share ?? 0));
}

watch(["mission", "history", "delivery", "battery", "water", "emergency_stop", "driven", "errand", "features", "floors", "fleet"], () => {
  const { mission, battery } = state;
  const busy = activity() !== "idle";
  document.body.classList.toggle("offline", !online);
  write(element("state"), headline());
  write(element("detail"), detail());
  document.title = `${headline()} · Wend`;

  const stopped = !!state.emergency_stop;
  button("pause").hidden = stopped || !busy || activity() === "paused" || !!state.fleet;
  button("resume").hidden = stopped || activity() !== "paused" || !!state.fleet;
  button("stop").hidden = !(busy && has("clean")) && !hasGoal();
  button("home").hidden = stopped || !has("clean") || !has("go") || (!busy && !!battery?.charging);
  const progress = find("progress", HTMLProgressElement);
  progress.hidden = !busy || mission?.job !== "clean";
  progress.value = mission?.progress ?? 0;

  gauge("battery", state.fleet ? null : battery?.level);
  gauge("water", has("clean") ? state.water : null);
  element("battery").querySelector("use")?.setAttribute("href", battery?.charging ? "#i-bolt" : "#i-battery");
});

// The emergency stop only ever stops, so no press of it, from any browser, can undo another.
// Its release is a button elsewhere, which ignores a finger that was already on its way.
const releaseDelay = 1500; // ms
let releaseTimer = 0;
button("emergency").onclick = (): unknown => command("PUT", "emergency-stop", { on: true });
button("release").onclick = (): unknown => command("PUT", "emergency-stop", { on: false });

watch(["emergency_stop", "fleet"], () => {
  const release = button("release");
  const stopped = state.fleet ? stoppedRobots().length > 0 : !!state.emergency_stop;
  if (stopped && release.hidden) {
    release.disabled = true;
    clearTimeout(releaseTimer);
    releaseTimer = setTimeout(() => { release.disabled = false; }, releaseDelay);
  }
  release.hidden = !stopped;
  write(release, state.fleet ? "Release all" : "Release stop");
  write(element("emergency-label"), state.fleet ? "Stop all robots" : "Emergency stop");
  button("emergency").classList.toggle("on", state.fleet ? isFleetStopped() : stopped);
});

/** The teleop panel sets this hook, to release the controls before the robot is told to move. */
export const before = { moving: (): Promise<void> => Promise.resolve() };

export async function move(path: string, body?: object): Promise<boolean> {
  await shieldDuring(before.moving());
  return command("POST", path, body);
}

/** Returns what ending the cleaning under way would lose, or "" if there is nothing to lose. */
function progressAtStake(): string {
  const { mission } = state;
  if (mission?.job !== "clean" || mission.state === "idle" || mission.outcome) return "";
  if (mission.cleaned === 0 && mission.state !== "paused") return "";
  return `It has cleaned ${area(mission.cleaned)}, and cannot be resumed afterwards.`;
}

/** Starts a job in place of the one under way, if its owner agrees to lose that. */
export async function startJob(job: "clean" | "explore" | "dock", order?: Order): Promise<boolean> {
  const loss = state.emergency_stop ? "" : progressAtStake();
  if (loss && !confirm(`End the cleaning under way and ${job === "dock" ? "go home" : "start anew"}? ${loss}`)) return false;
  return move("mission", { job, order });
}

/** The robot pauses before the question is asked, since whoever presses Stop wants it to stand at once. */
async function stop(): Promise<void> {
  const loss = progressAtStake();
  if (loss) {
    const hadGoal = hasGoal();
    await command("POST", "mission/pause");
    if (hadGoal || !confirm(`End the cleaning? ${loss}`)) return;
  }
  await command("POST", "mission/stop");
}

button("pause").onclick = (): unknown => command("POST", "mission/pause");
button("stop").onclick = stop;
button("resume").onclick = (): unknown => move("mission/resume");
button("home").onclick = (): unknown => startJob("dock");
