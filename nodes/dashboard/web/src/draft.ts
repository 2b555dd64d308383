// The draft of a building. The robot keeps it, and each change replaces it whole.

import type { Draft, DraftFloor, DraftMap, SentDraft } from "./api";
import { make } from "./dom";
import { online, state, watch } from "./live";
import { command } from "./notices";

const maxUndos = 50;

export let draft: Draft = { floors: [], lifts: [] };
export let revision = -1;
/** The drafts before this page's own changes, the latest last. */
let earlier: Draft[] = [];
let queue: Promise<unknown> = Promise.resolve();
let sending = false;
const listeners: (() => void)[] = [];

export function onDraft(listen: () => void): void {
  listeners.push(listen);
}

export const canUndo = (): boolean => earlier.length > 0;
export const mapOf = (floor: DraftFloor): DraftMap | undefined => state.commission_maps?.find(({ id }) => id === floor.map);

function withAllLists({ floors = [], lifts = [] }: SentDraft): Draft {
  return { floors: floors.map((floor) => ({ rooms: [], docks: [], doors: [], lifts: [], ...floor })), lifts };
}

/** Takes over a draft that is newer than this page's. Undo would then take back somebody else's work, so it is not offered. */
function follow(): void {
  const latest = state.commission;
  if (!online) {
    revision = -1; // A robot without a state folder counts anew after a restart.
  } else if (latest && !sending && latest.revision > revision) {
    revision = latest.revision;
    draft = withAllLists(latest.draft);
    earlier = [];
  }
  for (const listen of listeners) listen();
}

async function send(next: Draft, history: Draft[]): Promise<boolean> {
  const replaced = revision;
  sending = true;
  const accepted = await command("PUT", "commission/draft", { revision: replaced, draft: next });
  sending = false;
  if (accepted) {
    revision = replaced + 1;
    draft = next;
    earlier = history.slice(-maxUndos);
  }
  follow();
  return accepted;
}

/** Runs one request at a time, so that each builds on the last. */
function inTurn(act: () => Promise<boolean>): Promise<boolean> {
  const result = queue.then(act);
  queue = result.catch(() => undefined);
  return result;
}

/** Edits a copy of the draft, and reports whether the robot has taken it. */
export function change(edit: (copy: Draft) => void): Promise<boolean> {
  return inTurn(() => {
    const next = structuredClone(draft);
    edit(next);
    next.lifts = next.lifts.filter((lift) => next.floors.some((floor) => floor.lifts.some(({ name }) => name === lift.name)));
    return send(next, [...earlier, draft]);
  });
}

/** Is change for the floor of a name. */
export function changeFloor(name: string, edit: (floor: DraftFloor, copy: Draft) => void): Promise<boolean> {
  return change((copy) => {
    const floor = copy.floors.find((other) => other.name === name);
    if (floor) edit(floor, copy);
  });
}

export function undo(): Promise<boolean> {
  return inTurn(async () => {
    const last = earlier.at(-1);
    return !!last && send(last, earlier.slice(0, -1));
  });
}

export const save = (): Promise<boolean> => inTurn(() => command("POST", "commission/save", { revision }));

/** Asks once beforehand, since a browser would not show why a download is refused. */
export function download(): Promise<boolean> {
  const path = "commission/building.zip";
  return inTurn(async () => {
    const ready = await command("GET", path);
    if (ready) make("a", { href: `api/${path}`, download: "" }).click();
    return ready;
  });
}

watch(["commission", "commission_maps"], follow);
