// Shows faults, news, errors and the offer to undo, below the panel.

import { request } from "./api";
import { element, fill, icon, make, removeButton } from "./dom";
import { fleetWarnings } from "./fleet-summary";
import { onOtherFloor, online, refused, state, watch } from "./live";
import { outcomeName, sentence } from "./format";
import { shieldDuring } from "./shield";

interface Notice {
  text: string;
  /** Tells apart notices of the same text. */
  id?: number;
  /** Whether it only informs. */
  calm?: boolean;
  action?: { label: string; act: () => unknown };
  dismiss?: () => unknown;
}

const warningLasts = 8000; // ms
const undoLasts = 15000; // ms
const maxUndos = 3;

/** These notices are this page's own, the newest first. */
let own: Notice[] = [];
let lastID = 0;
let everOnline = false;

/** Shows a notice for a while, and returns a function that removes it. */
function show(notice: Notice, lasts: number): () => void {
  const id = --lastID; // The robot's notices count upward.
  const remove = (): void => {
    own = own.filter((other) => other.id !== id);
    update();
  };
  own.unshift({ ...notice, id, dismiss: remove });
  setTimeout(remove, lasts);
  update();
  return remove;
}

/** Shows an error in place of the last one. An empty text only removes that. */
export function warn(text: string): void {
  own = own.filter((notice) => notice.calm);
  if (text) show({ text }, warningLasts);
  else update();
}

export function inform(text: string): void {
  show({ text, calm: true }, warningLasts);
}

/** Offers to take back what has just been removed. The offer stays if undo fails. */
export function offerUndo(text: string, undo: () => Promise<boolean>): void {
  own = own.filter((notice) => notice.text !== text);
  own.filter((notice) => notice.action)[maxUndos - 1]?.dismiss?.();
  const act = async (): Promise<void> => { if (await undo()) remove(); };
  const remove = show({ text, calm: true, action: { label: "Undo", act } }, undoLasts);
}

/** Sends a request, shows its error if there is one, and reports whether it succeeded. */
export async function command(method: string, path: string, body?: object): Promise<boolean> {
  const refusal = await shieldDuring(request(method, path, body));
  warn(refusal);
  return !refusal;
}

function linkNotices(): Notice[] {
  if (refused) {
    const action = { label: "Enter it", act: (): void => { location.reload(); } };
    return [{ text: "Wend has restarted with a new token. Open the link that it printed, or enter the token", action }];
  }
  return everOnline ? [{ text: "The link to the robot is lost. The page will reconnect by itself" }] : [];
}

function robotNotices(): Notice[] {
  const faults = (state.faults ?? []).filter(({ name }) => name !== "which_floor") // That question has a card of its own.
    .map((fault) => (state.fleet ? `On ${state.fleet.own}: ` : "") + (fault.message || outcomeName(fault.name)));
  if (state.fleet) faults.unshift(...fleetWarnings());
  else if (state.emergency_stop) faults.unshift("The emergency stop is on. Release it once the robot is safe to move");
  const news = (state.notices ?? []).filter(({ text }) => !faults.includes(text));
  return [
    ...faults.map((text) => ({ text })),
    ...news.map(({ id, text }) => ({ id, text, dismiss: () => command("DELETE", `notices/${id.toFixed(0)}`) })),
  ];
}

function render({ text, calm, action, dismiss }: Notice): HTMLElement {
  const made = make("div", { className: calm ? "calm" : "" }, icon(calm ? "info" : "alert"), make("span", {}, sentence(text)));
  if (action) made.append(make("button", { className: "action", onclick: action.act }, action.label));
  if (dismiss) made.append(removeButton("Dismiss", dismiss));
  return made;
}

function update(): void {
  everOnline ||= online;
  fill(element("notices"), [...own, ...(online ? robotNotices() : linkNotices())], ({ id, text }) => [id, text], render);
}

watch(["faults", "emergency_stop", "notices", "fleet"], update);
// Undo would put a zone or a hazard back on the wrong floor.
onOtherFloor(() => {
  own = own.filter((notice) => !notice.action);
  update();
});
