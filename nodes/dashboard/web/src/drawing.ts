// The editor for a drawn floor plan: two taps and a length give the scale, and a brush corrects what the robot has read.

import { ask, type Point, type Reading, type Stroke } from "./api";
import { button, element, fill, find, input, make, onSubmit, write } from "./dom";
import { sentence } from "./format";
import { listen } from "./gestures";
import { view as mapView } from "./map";
import { inform, warn } from "./notices";
import { fromBase64, preparePicture, type Picture } from "./picture";
import { distance, View } from "./view";

type Tool = "scale" | "wall" | "erase";

/** Everything about the picture that is open. Points are in its pixels. */
interface Draft {
  picture: Picture;
  marks: Point[];
  strokes: Stroke[];
  /** The stroke under the finger. */
  wet?: Stroke | undefined;
  /** Metres a pixel. */
  resolution?: number;
  /** The robot's latest reading, and the strokes that it includes. */
  shown?: { overlay: ImageBitmap; strokes: Stroke[] } | undefined;
}

const viewSide = 10; // the picture's longer side, in the units of the view
const minMarkGap = 20; // pixels; nearer marks would make the scale too coarse
const brushWidths = { wall: 0.15, erase: 0.6 }; // m

const canvas = find("drawing-canvas", HTMLCanvasElement);
const tools = find("drawing-tools", HTMLFormElement);
const view = new View();
let draft: Draft | undefined;
let asking = false;
let outdated = false;

const toolButtons = (): RadioNodeList => tools.elements.namedItem("tool") as RadioNodeList;
const tool = (): Tool => toolButtons().value as Tool;
const unit = ({ picture: { image } }: Draft): number => viewSide / Math.max(image.width, image.height);
const toPixel = (d: Draft, [x, y]: Point): Point => [x / unit(d), -y / unit(d)];

function trace(pen: CanvasRenderingContext2D, points: Point[], width: number, colour: string): void {
  Object.assign(pen, { lineWidth: width, strokeStyle: colour, lineCap: "round", lineJoin: "round" });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  // The small step makes a dot of a single point.
  for (const [x, y] of points.slice(-1)) pen.lineTo(x + 0.01, y);
  pen.stroke();
}

function draw(): void {
  const pen = canvas.getContext("2d");
  if (!draft || !pen || !canvas.clientWidth) return;
  const { picture: { image }, marks, strokes, wet, shown } = draft;
  Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
  Object.assign(canvas, { width: view.width * devicePixelRatio, height: view.height * devicePixelRatio });
  if (view.following) view.fit([[0, -image.height * unit(draft)], [image.width * unit(draft), 0]]);
  const zoom = view.scale * unit(draft);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(...view.toScreen([0, 0]));
  pen.scale(zoom, zoom);
  pen.drawImage(tool() === "scale" ? image : shown?.overlay ?? image, 0, 0, image.width, image.height);
  for (const stroke of [...strokes, ...(wet ? [wet] : [])]) {
    if (!shown?.strokes.includes(stroke)) trace(pen, stroke.points, 2 * stroke.radius, stroke.wall ? "#2b3240" : "#e0457b80");
  }
  if (tool() !== "scale") return;
  trace(pen, marks, 2 / zoom, "#2457d6");
  for (const mark of marks) {
    trace(pen, [mark], 22 / zoom, "#2457d660");
    trace(pen, [mark], 5 / zoom, "#2457d6");
  }
}

function hint({ marks }: Draft): string {
  if (tool() !== "scale") return tool() === "wall" ? "Draw a wall that is missing" : "Rub out what is no wall, or open a door";
  return ["Tap one end of a length that you know", "Tap its other end"][marks.length] ?? "Give the length, or tap to move an end";
}

function update(): void {
  element("drawing").hidden = !draft;
  for (const covered of document.querySelectorAll("main > :not(#drawing)")) covered.toggleAttribute("inert", !!draft);
  if (!draft) return;
  write(element("drawing-hint"), hint(draft));
  for (const brush of tools.querySelectorAll<HTMLInputElement>("[name=tool]:not([value=scale])")) brush.disabled = !draft.resolution;
  element("drawing-scale").hidden = tool() !== "scale";
  element("drawing-brush").hidden = tool() === "scale";
  button("drawing-read").disabled = draft.marks.length < 2;
  button("drawing-undo").disabled = draft.strokes.length === 0;
  button("drawing-use").disabled = !draft.shown || asking || tool() === "scale";
  draw();
}

function report(text: string, doubts: string[] = []): void {
  write(element("drawing-status"), text);
  fill(element("drawing-doubts"), doubts, (doubt) => doubt, (doubt) => make("li", {}, sentence(doubt)));
}

function choose(chosen: Tool): void {
  toolButtons().value = chosen;
  if (chosen !== "scale") input("drawing-width").valueAsNumber = brushWidths[chosen];
  update();
}

function close(): void {
  draft = undefined;
  update();
  button("open-drawing").focus();
}

/** Has the robot read the draft. One request is under way at a time, and changes made meanwhile go in the next. */
async function read(load = false): Promise<void> {
  const d = draft;
  outdated = asking;
  if (!d?.resolution || asking) return;
  asking = true;
  write(element("drawing-status"), "Reading the plan…");
  update();
  const strokes = [...d.strokes];
  const answer = await ask<Reading>("simulation/drawing", { picture: d.picture.base64, resolution: d.resolution, strokes, load });
  d.shown = typeof answer === "string" ? undefined : { overlay: await createImageBitmap(fromBase64(answer.overlay)), strokes };
  asking = false;
  if (load && d.shown) {
    if (d === draft) close();
    mapView.following = true;
    inform("The plan was taken, and the simulation starts anew");
  } else if (d === draft) {
    if (typeof answer === "string") report("The plan was not read", [answer]);
    else report(answer.summary, answer.doubts);
  }
  update();
  await catchUp();
}

async function catchUp(): Promise<void> {
  if (outdated) await read();
}

function paint(d: Draft, points: Point[], ended: boolean): void {
  const radius = input("drawing-width").valueAsNumber / 2 / (d.resolution ?? 1);
  d.wet ??= { points: [], radius, wall: tool() === "wall" };
  for (const point of points.map((p) => toPixel(d, p))) {
    const last = d.wet.points.at(-1);
    if (!last || ended || distance(last, point) > radius / 2) d.wet.points.push(point);
  }
  if (!ended) return;
  d.strokes.push(d.wet);
  d.wet = undefined;
  void read();
}

/** Sets one of the scale's two marks. A third tap moves the nearer. */
function mark({ marks }: Draft, at: Point): void {
  const [first, second] = marks;
  if (first && second) marks[distance(first, at) < distance(second, at) ? 0 : 1] = at;
  else marks.push(at);
}

listen(canvas, view, {
  draws: () => tool() !== "scale",
  drag: (from, to, ended) => {
    if (draft) paint(draft, draft.wet ? [to] : [from, to], ended);
    update();
  },
  tap: (at) => {
    if (draft && tool() === "scale") mark(draft, toPixel(draft, at));
    else if (draft) paint(draft, [at], true);
    update();
  },
  cancel: () => {
    if (draft) draft.wet = undefined;
    draw();
  },
  moved: draw,
});
new ResizeObserver(draw).observe(canvas);

button("open-drawing").onclick = async (): Promise<void> => {
  const file = input("plan-file").files?.[0];
  if (!input("plan-file").reportValidity() || !file) return;
  const picture = await preparePicture(file);
  warn(typeof picture === "string" ? picture : "");
  if (typeof picture === "string") return;
  draft = { picture, marks: [], strokes: [] };
  view.following = true;
  input("drawing-length").value = "";
  report("");
  choose("scale");
  canvas.focus();
};

onSubmit("drawing-scale", () => {
  const [first, second] = draft?.marks ?? [];
  if (!draft || !first || !second) return;
  if (distance(first, second) < minMarkGap) {
    report("The two ends are too close; choose a longer length");
    return;
  }
  draft.resolution = input("drawing-length").valueAsNumber / distance(first, second);
  draft.shown = undefined;
  choose("wall");
  void read();
});

tools.onchange = (): void => { choose(tool()); };
button("drawing-undo").onclick = (): unknown => {
  draft?.strokes.pop();
  return read();
};
button("drawing-use").onclick = (): unknown => read(true);
button("drawing-cancel").onclick = (): void => {
  if (!draft?.strokes.length || confirm("Drop this plan, and your corrections?")) close();
};
