// A choice of rooms, in the order in which they were picked.

import type { Room } from "./api";
import { element, fill, make } from "./dom";
import { onOtherFloor, state, watch } from "./live";

export class Picker {
  ids: number[] = [];

  constructor(private readonly chips: string, private readonly changed: () => void) {
    watch(["rooms"], () => { this.set(this.ids); });
    onOtherFloor(() => { this.set([]); });
  }

  get rooms(): Room[] {
    return this.ids.flatMap((id) => state.rooms?.list.filter((room) => room.id === id) ?? []);
  }

  toggle(room: Room | undefined): void {
    if (room) this.set(this.ids.includes(room.id) ? this.ids.filter((id) => id !== room.id) : [...this.ids, room.id]);
  }

  set(ids: number[]): void {
    const all = state.rooms?.list ?? [];
    this.ids = ids.filter((id) => all.some((room) => room.id === id));
    const chip = (room: Room): HTMLElement => make("button", { type: "button", onclick: () => { this.toggle(room); } }, room.name);
    fill(element(this.chips), all, (room) => [room.id, room.name], chip).forEach((made, i) => {
      const place = this.ids.indexOf(all[i]?.id ?? 0) + 1;
      made.setAttribute("aria-pressed", String(place > 0));
      made.dataset["place"] = String(place);
    });
    this.changed();
  }
}
