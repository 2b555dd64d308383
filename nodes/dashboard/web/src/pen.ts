// Draws on the map canvas. Positions are in metres; line widths and text are in pixels.

import type { Layer, Point, Pose } from "./api";
import { isFree, picture } from "./layers";
import { add, between, bounds, type Box, overlap, type View } from "./view";

/** The name of a CSS custom property in style.css. */
type Colour =
  | "page" | "card" | "ink" | "quiet" | "line" | "accent" | "on-accent" | "tint"
  | "floor" | "wall" | "cleaned" | "uncleaned" | "dust" | "scan" | "plan" | "frontier" | "hazard" | "rooms";

export interface LabelStyle { ink?: Colour; ground?: Colour; leeway?: number; fromLeft?: boolean; fromRight?: boolean }

const labelHeight = 20; // pixels
const bolt = new Path2D("M1-7L-5 1h4l-1 6 6-8H0z");

export class Pen {
  /** The offset of the current floor's map frame. A building's floors are drawn one above the other. */
  shift: Point = [0, 0];
  /** The boxes, in pixels, that labels have taken. */
  private readonly taken: Box[] = [];
  private readonly style = getComputedStyle(document.documentElement);

  constructor(readonly context: CanvasRenderingContext2D, readonly view: View) {}

  colour(name: Colour): string {
    return this.style.getPropertyValue(`--${name}`).trim();
  }

  private at(p: Point): Point {
    return this.view.toScreen(add(p, this.shift));
  }

  layer(layer: Layer | null | undefined, style: string, colour: (value: number) => string, smooth = false): void {
    if (!layer) return;
    const side = layer.resolution * this.view.scale;
    this.context.save();
    this.context.translate(...this.at(layer.origin));
    this.context.scale(side, -side);
    this.context.imageSmoothingEnabled = smooth || side < 1.5;
    this.context.drawImage(picture(layer, style + this.colour("page"), colour), 0, 0);
    this.context.restore();
  }

  floor(map: Layer | null | undefined): void {
    this.layer(map, "floor", (value) => (isFree(value) ? this.colour("floor") : ""));
  }

  walls(map: Layer | null | undefined): void {
    this.layer(map, "walls", (value) => (value < 0 || isFree(value) ? "" : this.colour("wall")));
  }

  trace(points: Point[]): void {
    this.context.beginPath();
    for (const p of points) this.context.lineTo(...this.at(p));
  }

  stroke(colour: Colour, width: number, dashes: number[] = []): void {
    Object.assign(this.context, { strokeStyle: this.colour(colour), lineWidth: width, lineCap: "round", lineJoin: "round" });
    this.context.setLineDash(dashes);
    this.context.stroke();
  }

  fill(colour: Colour, alpha = 1): void {
    Object.assign(this.context, { fillStyle: this.colour(colour), globalAlpha: alpha });
    this.context.fill();
    this.context.globalAlpha = 1;
  }

  line(points: Point[], colour: Colour, width: number, dashes?: number[]): void {
    this.trace(points);
    this.stroke(colour, width, dashes);
  }

  outline(points: Point[], colour: Colour, dashes?: number[]): void {
    this.trace(points);
    this.context.closePath();
    this.fill(colour, 0.16);
    this.stroke(colour, 2, dashes);
  }

  /** Starts a path of discs, whose radius is in pixels. */
  discs(points: Point[], radius: number): this {
    this.context.beginPath();
    for (const [x, y] of points.map((p) => this.at(p))) {
      this.context.moveTo(x + radius, y);
      this.context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    return this;
  }

  /** Draws a small cross at each point, upright or turned, and leaves out those that would overlap. */
  crosses(points: Point[], colour: Colour, turned: boolean): void {
    const [along, across] = turned ? [3, 3] : [3.5, 0];
    const taken = new Set<string>();
    this.context.beginPath();
    for (const [x, y] of points.map((p) => this.at(p))) {
      const cell = [Math.round(x / 12), Math.round(y / 12)].join();
      if (taken.has(cell)) continue;
      taken.add(cell);
      for (const [dx, dy] of [[along, across], [-across, along]] as Point[]) {
        this.context.moveTo(x - dx, y - dy);
        this.context.lineTo(x + dx, y + dy);
      }
    }
    this.stroke(colour, 1.8);
  }

  /**
   * Draws a label where it covers no earlier one, and returns its box in metres, or nothing if there is no room.
   * It may move up or down by as many lines as leeway allows.
   */
  label(p: Point, text: string, { ink = "ink", ground = "card", leeway = 0, fromLeft, fromRight }: LabelStyle = {}): Box | undefined {
    const context = this.context;
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const shown = text.length > 24 ? `${text.slice(0, 22)}…` : text;
    const half = Math.max(0, context.measureText(shown).width / 2 - 3);
    const reach = half + labelHeight / 2;
    const box = this.place(add(this.at(p), [fromLeft ? reach : fromRight ? -reach : 0, 0]), reach, leeway);
    if (!box) return undefined;
    const [x, y] = between(...box);
    context.beginPath();
    context.moveTo(x - half, y);
    context.lineTo(x + half + 0.01, y);
    this.stroke(ground, labelHeight);
    context.fillStyle = this.colour(ink);
    context.fillText(shown, x, y + 0.5);
    return bounds(box.map((corner) => this.view.toFloor(corner)));
  }

  private place([x, y]: Point, halfWidth: number, leeway: number): Box | undefined {
    for (let i = 0; i <= 2 * leeway; i++) {
      const top = y + (i % 2 === 0 ? i / 2 : -(i + 1) / 2) * (labelHeight + 1) - labelHeight / 2;
      const box: Box = [[x - halfWidth, top], [x + halfWidth, top + labelHeight]];
      if (this.taken.some((other) => overlap(box, other))) continue;
      this.taken.push(box);
      return box;
    }
    return undefined;
  }

  dock({ at }: Pose, radius: number): void {
    this.discs([at], Math.max(11, 1.3 * radius * this.view.scale)).fill("tint");
    this.stroke("accent", 1.5);
    this.context.save();
    this.context.translate(...this.at(at));
    this.context.fillStyle = this.colour("accent");
    this.context.fill(bolt);
    this.context.restore();
  }

  /** Draws the robot as its footprint, or as a disc if it has none. A robot that would be tiny is drawn larger. */
  robot({ at, yaw }: Pose, radius: number, footprint?: Point[], colour: Colour = "accent"): void {
    const size = Math.max(8, radius * this.view.scale);
    const toward = (turn: number, share: number): Point =>
      add(at, [Math.cos(yaw + turn) * share * size / this.view.scale, Math.sin(yaw + turn) * share * size / this.view.scale]);
    let arrow = 1; // its size, as a share of the radius
    if (footprint) {
      this.trace(footprint.map(([x, y]) => toward(Math.atan2(y, x), Math.hypot(x, y) / radius)));
      this.context.closePath();
      this.stroke("card", 5);
      this.fill(colour);
      const [[, right], [, left]] = bounds(footprint);
      arrow = Math.min(1, (left - right) / 2 / radius);
    } else {
      this.discs([at], size + 2.5).fill("card");
      this.discs([at], size).fill(colour);
    }
    this.trace([toward(0, 0.7 * arrow), toward(2.4, 0.62 * arrow), toward(Math.PI, 0.2 * arrow), toward(-2.4, 0.62 * arrow)]);
    this.fill("on-accent");
  }
}
