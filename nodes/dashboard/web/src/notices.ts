// What has gone wrong, above the map.

import { request } from "./api";
import { element, fill, icon, make, removeButton } from "./dom";
import { online, state, watch } from "./live";
import { sentence } from "./words";

const shownFor = 8000; // ms
let passing = "";
let timer = 0;
let everOnline = false;
const dismissed = new Set<string>();

export function warn(text: string): void {
  passing = text;
  dismissed.delete(text);
  clearTimeout(timer);
  if (text) timer = setTimeout(() => { warn(""); }, shownFor);
  update();
}

/** Asks the robot for something, shows a refusal, and reports whether there was none. */
export async function ask(method: string, path: string, body?: object): Promise<boolean> {
  const refusal = await request(method, path, body);
  warn(refusal);
  return !refusal;
}

function update(): void {
  everOnline ||= online;
  const standing = online ? (state.faults ?? []).map((fault) => fault.message || fault.name) : [];
  if (!online && everOnline) standing.push("The link to the robot is lost. The page will reconnect by itself");
  if (online && state.emergency_stop) standing.push("The emergency stop is on. Release it once the robot is safe to move");
  const failure = state.errand?.failure;
  const past = [passing, state.mission?.message, state.delivery?.message, state.skipped, failure && `The robot cannot get there: ${failure}`];
  for (const text of dismissed) if (!past.includes(text)) dismissed.delete(text);
  const texts = new Set([...standing, ...past.filter((text): text is string => !!text && !dismissed.has(text))]);
  fill(element("notices"), [...texts], (text) => [text, standing.includes(text)], (text) => {
    const notice = make("div", {}, icon("alert"), make("span", {}, sentence(text)));
    if (!standing.includes(text)) {
      notice.append(removeButton("Dismiss", () => {
        dismissed.add(text);
        update();
      }));
    }
    return notice;
  });
}

watch(["faults", "emergency_stop", "mission", "delivery", "skipped", "errand"], update);
