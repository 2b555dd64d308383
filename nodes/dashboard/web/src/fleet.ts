// The list of a fleet's robots, and the buttons that pause one or all of them.

import type { Member } from "./api";
import { button, element, fill, iconButton, row, write } from "./dom";
import { stoppedRobots } from "./fleet-summary";
import { joined, percent } from "./format";
import { state, watch } from "./live";
import { command } from "./notices";
import { move, stateName } from "./status";

function activity({ silent, stopped, driven, state: work = "idle", charging }: Member): string {
  if (silent) return "Silent";
  if (stopped) return "Stopped";
  if (driven) return "Driven by hand";
  if (work !== "idle") return stateName(work);
  return charging ? "On the dock" : "Standing by";
}

function describe(robot: Member): string {
  const { silent, floor, battery, message } = robot;
  const where = floor === undefined ? "floor not known" : `${silent ? "last on " : ""}floor ${floor}`;
  return joined(activity(robot), where, battery !== undefined && `battery ${percent(battery)}`, !silent && message);
}

const canPause = ({ silent, paused }: Member): boolean => !silent && !paused;
const canResume = ({ silent, paused, stopped }: Member): boolean => !silent && paused && !stopped;

function robotRow(robot: Member): HTMLElement {
  const { name } = robot;
  const made = row(name, "");
  // Only the page's own robot can be driven from here, and must be handed back before it goes on.
  const resume = (): unknown =>
    (name === state.fleet?.own ? move("mission/resume", { robot: name }) : command("POST", "mission/resume", { robot: name }));
  if (canPause(robot)) made.append(iconButton("pause", `Pause ${name}`, () => command("POST", "mission/pause", { robot: name })));
  if (canResume(robot)) made.append(iconButton("play", `Resume ${name}`, resume));
  return made;
}

button("pause-all").onclick = (): unknown => command("POST", "mission/pause");
button("resume-all").onclick = (): unknown => move("mission/resume");

watch(["fleet"], () => {
  const { robots = [], own = "" } = state.fleet ?? {};
  const rows = fill(element("robots"), robots, (robot) => [robot.name, canPause(robot), canResume(robot)], robotRow);
  robots.forEach((robot, i) => rows[i]?.querySelector("small")?.replaceChildren(describe(robot)));
  for (const mention of document.querySelectorAll("[data-own-robot]")) write(mention, own);
  // The status has room for one of these. While some robots work, each paused one has its own button.
  const anyStopped = stoppedRobots().length > 0;
  button("pause-all").hidden = anyStopped || !robots.some(canPause);
  button("resume-all").hidden = anyStopped || robots.some(canPause) || !robots.some(canResume);
});
