// Holds the robot's state, and keeps it current over a WebSocket that reconnects by itself.

import { isTokenRefused, openSocket, type State } from "./api";

const silenceTimeout = 4000; // ms; the server sends a heartbeat every second
const retryDelay = 1000; // ms

export let state: State = {};
export let online = false;
/** Whether the link is down because the robot wants another token. */
export let refused = false;

const watchers: { parts: (keyof State)[]; update: () => void }[] = [];
let socket: WebSocket | undefined;
let timer = 0;
let withDust = false;

/** Calls update when one of the parts changes, and when the link comes or goes. No parts means all. */
export function watch(parts: (keyof State)[], update: () => void): void {
  watchers.push({ parts, update });
}

/** Calls forget when another floor of the home is shown, since what was picked on the last one means nothing there. */
export function onOtherFloor(forget: () => void): void {
  let last: number | undefined;
  watch(["floors"], () => {
    const changed = last !== undefined && last !== state.floors?.shown;
    last = state.floors?.shown;
    if (changed) forget();
  });
}

export function has(feature: string): boolean {
  return state.features?.includes(feature) ?? false;
}

export function wantDust(wanted: boolean): void {
  withDust = wanted;
  connect();
}

function notifyWatchers(changes?: State): void {
  for (const { parts, update } of watchers) {
    if (!changes || parts.length === 0 || parts.some((part) => part in changes)) update();
  }
}

function disconnect(): void {
  clearTimeout(timer);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
}

function onLinkLost(): void {
  disconnect();
  timer = setTimeout(connect, retryDelay);
  online = false;
  notifyWatchers();
  // A WebSocket does not tell why it was turned down.
  void isTokenRefused().then((answer) => {
    refused = answer && !online;
    notifyWatchers();
  });
}

export function connect(): void {
  disconnect();
  let first = true;
  timer = setTimeout(onLinkLost, 4 * silenceTimeout); // The first message is large, because it has all the maps.
  socket = openSocket(withDust ? "live?dust=true" : "live");
  socket.onclose = onLinkLost;
  socket.onmessage = (message: MessageEvent<string>): void => {
    const changes = JSON.parse(message.data) as State;
    clearTimeout(timer);
    timer = setTimeout(onLinkLost, silenceTimeout);
    state = first ? changes : { ...state, ...changes };
    online = true;
    refused = false;
    notifyWatchers(first ? undefined : changes);
    first = false;
  };
}
