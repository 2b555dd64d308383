// The chooser of the floor that the map shows.

import { allFloors, robotsFloor, shownFloor } from "./building";
import { element, fill, find } from "./dom";
import { state, watch } from "./live";
import { redraw, view } from "./map";

const chooser = find("floor", HTMLSelectElement);
const mostOnAPhone = 2; // floors that can be read side by side
const phoneWidth = 760; // pixels
let touched = false;

export function showFloor(choice: string): void {
  touched = true;
  shownFloor.choice = chooser.value = choice;
  view.following = true;
  redraw();
}

chooser.onchange = (): void => { showFloor(chooser.value); };

watch(["building", "features"], () => {
  const floors = state.building ?? [];
  element("floors").hidden = floors.length < 2;
  const choices: [value: string, label: string][] = [
    [allFloors, "All floors"], [robotsFloor, `${state.fleet?.own ?? "The robot"}'s floor`],
    ...floors.map(({ name }): [string, string] => [name, `Floor ${name}`]).reverse(),
  ];
  fill(chooser, choices, (choice) => choice, ([value, label]) => new Option(label, value));
  if (!touched || !choices.some(([value]) => value === shownFloor.choice)) {
    shownFloor.choice = floors.length > mostOnAPhone && innerWidth <= phoneWidth ? robotsFloor : allFloors;
  }
  chooser.value = shownFloor.choice;
});
