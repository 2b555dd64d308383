// Formats numbers, times and orders as text.

import type { Order } from "./api";
import { state } from "./live";

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const humanize = (name: string): string => capitalize(name.replace(/_/g, " "));
export const sentence = (text: string): string => capitalize(text) + (/[.!?]$/.test(text) ? "" : ".");
/** Joins the parts that are there. */
export const joined = (...parts: (string | false | undefined)[]): string => parts.filter((part) => part).join(" · ");
export const percent = (share: number): string => `${Math.round(100 * share).toFixed(0)} %`;
export const area = (squareMetres: number): string => `${squareMetres.toFixed(squareMetres < 100 ? 1 : 0)} m²`;

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60).toFixed(0)} h ${(minutes % 60).toFixed(0)} min`;
  if (minutes >= 10) return `${minutes.toFixed(0)} min`;
  return minutes > 0 ? `${minutes.toFixed(0)} min ${Math.floor(seconds % 60).toFixed(0)} s` : `${Math.floor(seconds).toFixed(0)} s`;
}

export function dateTime(time: string): string {
  return new Date(time).toLocaleString([], { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
}

/** Returns what a person calls a room of an order. As for the robot, a name takes precedence over an id. */
function roomName(nameOrID: string): string {
  const rooms = state.rooms?.list ?? [];
  const room = rooms.find(({ name }) => name === nameOrID) ?? rooms.find(({ id }) => String(id) === nameOrID);
  return room?.name ?? (/^\d+$/.test(nameOrID) ? `former room ${nameOrID}` : nameOrID);
}

export function describe(order: Order): string {
  const how = order.mode === "both" ? "Vacuum and mop" : capitalize(order.mode ?? "clean");
  return `${how} ${order.rooms?.map(roomName).join(", ") ?? (order.zone ? "a zone" : order.spots ? "a spot" : "everywhere")}`;
}

const outcomes: Partial<Record<string, string>> = {
  unknown_job: "Refused", bad_order: "Refused", undock_failed: "Stuck on the dock", explore_failed: "Mapping failed",
  clean_failed: "Cleaning failed", dock_unreachable: "No way to the dock", dock_no_charge: "Dock does not charge",
  not_stored: "Not saved",
};
const patterns: Partial<Record<string, string>> = { cells: "Room by room" };

export const outcomeName = (outcome: string): string => outcomes[outcome] ?? humanize(outcome);
export const patternName = (strategy: string): string => patterns[strategy] ?? humanize(strategy);
export const zoneKinds = { keep_out: "Keep out", no_mop: "No mop", dark_floor: "Dark rug" };
