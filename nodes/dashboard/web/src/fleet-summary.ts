// Puts into words how a whole fleet is doing.

import type { Member } from "./api";
import { joined } from "./format";
import { state } from "./live";

const robots = (): Member[] => state.fleet?.robots ?? [];
const names = (some: Member[]): string => some.map(({ name }) => name).join(", ");
const count = (some: Member[], what: string): string => (some.length > 0 ? `${some.length.toFixed(0)} ${what}` : "");

/** A silent robot may have been released since, so it never counts as stopped. */
export const stoppedRobots = (): Member[] => robots().filter(({ stopped, silent }) => stopped && !silent);
export const isFleetStopped = (): boolean => stoppedRobots().length === robots().length;

export function fleetHeadline(): string {
  if (isFleetStopped()) return "All stopped";
  return count(stoppedRobots(), `of ${robots().length.toFixed(0)} stopped`) || count(robots(), robots().length === 1 ? "robot" : "robots");
}

export function fleetDetail(): string {
  const free = robots().filter(({ silent, stopped }) => !silent && !stopped);
  return joined(
    count(robots().filter(({ silent }) => silent), "silent"),
    count(free.filter(({ paused }) => paused), "paused"),
    count(free.filter(({ paused, state: work }) => !paused && work !== "idle"), "at work"),
    count(free.filter(({ paused, state: work }) => !paused && work === "idle"), "standing by"),
  );
}

export function fleetWarnings(): string[] {
  const stopped = stoppedRobots();
  const silent = robots().filter((robot) => robot.silent);
  const others = robots().filter((robot) => !stopped.includes(robot));
  const warnings: string[] = [];
  if (isFleetStopped()) warnings.push("The emergency stop is on for all robots. Release it once they are safe to move");
  else if (stopped.length > 0) warnings.push(`The emergency stop is on only for ${names(stopped)}; ${names(others)} may still move`);
  if (silent.length > 0) warnings.push(`Nothing is heard from ${names(silent)}, which a stop or a pause may not reach`);
  if (!state.fleet?.dispatcher) warnings.push("The dispatcher is not running, or is out of reach, so no order can be placed");
  return warnings;
}
