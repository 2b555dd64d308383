// The robot's state, kept current over a socket that comes back by itself.

import { openSocket, type State } from "./api";

const silence = 4000; // ms; the server speaks every second
const retry = 1000; // ms

export let state: State = {};
export let online = false;

const watchers: { parts: (keyof State)[]; update: () => void }[] = [];
let socket: WebSocket | undefined;
let timer = 0;
let withDust = false;

/** Calls update when one of the parts changes, and when the link comes or goes. No parts means all. */
export function watch(parts: (keyof State)[], update: () => void): void {
  watchers.push({ parts, update });
}

export function has(feature: string): boolean {
  return state.features?.includes(feature) ?? false;
}

export function wantDust(wanted: boolean): void {
  withDust = wanted;
  connect();
}

function announce(news?: State): void {
  for (const { parts, update } of watchers) {
    if (!news || parts.length === 0 || parts.some((part) => part in news)) update();
  }
}

function hangUp(): void {
  clearTimeout(timer);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
}

function lose(): void {
  hangUp();
  timer = setTimeout(connect, retry);
  online = false;
  announce();
}

export function connect(): void {
  hangUp();
  let first = true;
  timer = setTimeout(lose, 4 * silence); // the first message has all the maps
  socket = openSocket(withDust ? "live?dust=true" : "live");
  socket.onclose = lose;
  socket.onmessage = (message: MessageEvent<string>): void => {
    const news = JSON.parse(message.data) as State;
    clearTimeout(timer);
    timer = setTimeout(lose, silence);
    state = first ? news : { ...state, ...news };
    online = true;
    announce(first ? undefined : news);
    first = false;
  };
}
