// The panel of a courier's orders.

import { type DeliveryOrder, newID, type OrderDetails, type Point } from "./api";
import { allFloors, allOrders, isOpen, shownFloor, targetAt } from "./building";
import { element, fill, find, input, make, onSubmit, removeButton, row, write } from "./dom";
import { showFloor } from "./floors";
import { state, watch } from "./live";
import { redraw, use, view } from "./map";
import { command, offerUndo } from "./notices";
import { onTab } from "./tabs";
import { duration, humanize, joined } from "./format";

const shownEnded = 20;
const repeatsWithin = 2000; // ms

/** The latest order for each room. Sending its id again adds nothing, so a double tap or a retry orders once. */
const sent = new Map<string, { id: string; acceptedAt: number }>();

const detailsOf = ({ id, details }: DeliveryOrder): OrderDetails | undefined => details ?? state.order_details?.orders[id];

/** An order that a robot of a fleet was given directly is known only to that robot. */
const address = ({ id, robot, direct }: DeliveryOrder): object => (direct ? { id, robot } : { id });

/** Returns the further fields of an order. They count only while they are shown. */
function readDetails(): object {
  if (!find("order-more", HTMLDetailsElement).open) return {};
  return {
    pick_up: input("order-from").value,
    size: Number(input("order-size").value),
    priority: Number(find("order-priority", HTMLSelectElement).value),
    deadline: 60 * Number(input("order-deadline").value),
    pin: input("order-pin").value,
  };
}

async function deliver(room: string): Promise<boolean> {
  const key = room.trim().toLowerCase();
  const orders = allOrders();
  let attempt = sent.get(key);
  const hasEnded = orders.some((other) => other.id === attempt?.id && !isOpen(other));
  if (!attempt || hasEnded || performance.now() - attempt.acceptedAt > repeatsWithin) {
    const waiting = orders.some((other) => isOpen(other) && other.room.toLowerCase() === key);
    if (waiting && !confirm(`Room ${room} already has an order. Add another?`)) return false;
    attempt = { id: newID(), acceptedAt: Infinity };
    sent.set(key, attempt);
  }
  const accepted = await command("POST", "orders", { room, id: attempt.id, ...readDetails() });
  if (accepted) {
    attempt.acceptedAt = performance.now();
    input("order-pin").value = ""; // The next guest must not get the same.
  }
  return accepted;
}

async function cancel(order: DeliveryOrder): Promise<void> {
  const { room } = order;
  const { pick_up = "", size = 0, priority = 0, deadline = 0, needs_pin = false, compartments = [] } = detailsOf(order) ?? {};
  // The page does not know the PIN, and a new order would have to be loaded again.
  const canUndo = !needs_pin && compartments.length === 0;
  if (!canUndo && !confirm(`Cancel the order for ${room}? This cannot be undone.`)) return;
  const again = { room, id: newID(), pick_up, size, priority, deadline };
  const canceled = await command("POST", "orders/cancel", address(order));
  if (canceled && canUndo) offerUndo(`Canceled the order for ${room}`, () => command("POST", "orders", again));
}

onSubmit("order-form", async () => {
  const field = input("order-room");
  const room = field.value;
  if (await deliver(room) && field.value === room) field.value = "";
});

function tap(at: Point): void {
  const target = targetAt(at, Math.max(1.5, 20 / view.scale));
  if (target?.room) {
    void deliver(target.room);
  } else if (target && shownFloor.choice === allFloors && state.building?.length !== 1) {
    showFloor(target.floor);
  } else if (target) {
    view.zoom(1.4, view.toScreen(at));
    redraw();
  }
}

onTab((tab) => {
  if (tab === "deliver") use({ hint: "Tap a room's name to deliver there", tap });
});

function confirmButton(label: string, action: string, order: DeliveryOrder): HTMLElement {
  return make("button", { className: "primary", onclick: () => command("POST", `orders/${action}`, address(order)) }, label);
}

function pinForm(order: DeliveryOrder): HTMLElement {
  const pin = make("input", { inputMode: "numeric", placeholder: "PIN", autocomplete: "off", required: true });
  pin.setAttribute("aria-label", `The PIN for ${order.room}`);
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    void command("POST", "orders/collect", { ...address(order), pin: pin.value });
    pin.value = "";
  };
  return make("form", { className: "row pin", onsubmit }, pin, make("button", { className: "primary" }, "Open"));
}

/** Returns what a person can do with an order now. */
function handOver(order: DeliveryOrder): HTMLElement[] {
  const isLeftInside = order.state === "failed" && (detailsOf(order)?.compartments.length ?? 0) > 0;
  if (order.state === "loading") return [confirmButton("Loaded", "load", order)];
  if (order.state === "unloading" || isLeftInside) return [confirmButton("Taken out", "unload", order)];
  if (order.state !== "at_door") return [];
  return [detailsOf(order)?.needs_pin ? pinForm(order) : confirmButton("Picked up", "confirm", order)];
}

function openRow(open: DeliveryOrder): HTMLElement {
  const from = detailsOf(open)?.pick_up;
  const remove = removeButton(`Cancel the order for ${open.room}`, () => cancel(open));
  return row(from ? `${from} → ${open.room}` : `Room ${open.room}`, "", ...handOver(open), remove);
}

function describe(order: DeliveryOrder): string {
  const { state: stage, eta, message } = order;
  const inside = detailsOf(order)?.compartments ?? [];
  const paused = state.fleet ? state.fleet.robots.find(({ name }) => name === order.robot)?.paused : state.paused;
  const arrival = paused ? `there ${duration(eta)} after Resume` : `there in ${duration(eta)}`;
  const robot = order.robot === "" ? "No robot yet" : order.robot;
  return joined(robot, humanize(stage), inside.length > 0 && `compartment ${inside.join(", ")}`, eta > 0 && arrival, message);
}

watch(["delivery", "order_details", "paused", "fleet", "fleet_orders"], () => {
  const orders = allOrders();
  const { distance = 0, elapsed = 0 } = state.delivery ?? {};
  write(element("delivered"), orders.filter((order) => order.state === "delivered").length.toFixed(0));
  write(element("distance"), `${distance.toFixed(0)} m`);
  write(element("elapsed"), duration(elapsed));
  const key = (order: DeliveryOrder): unknown =>
    [address(order), detailsOf(order)?.pick_up ?? "", handOver(order).map((part) => part.textContent)];
  const open = orders.filter(isOpen);
  const rows = fill(element("orders"), open, key, openRow);
  open.forEach((order, i) => rows[i]?.querySelector("small")?.replaceChildren(describe(order)));
  const ended = orders.filter((order) => !isOpen(order)).reverse().filter((order, i) => i < shownEnded || handOver(order).length > 0);
  fill(element("ended"), ended, key, (order) => row(`Room ${order.room}`, joined(order.robot, order.message),
    ...handOver(order), make("small", {}, `${order.state === "delivered" ? "✓" : "×"} ${humanize(order.state)}`)));
});

watch(["building"], () => {
  fill(element("room-names"), state.building?.flatMap((floor) => floor.rooms) ?? [], (room) => room.name, (room) => new Option(room.name));
});
