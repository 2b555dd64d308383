// The HTTP API, as openapi.yaml describes it.

export type Point = [x: number, y: number];
export interface Pose { at: Point; yaw: number }
/** A run-length encoded grid: runs holds pairs of a value and a count, row by row from the lowest y. */
export interface Layer { origin: Point; resolution: number; width: number; height: number; runs: number[] }
export interface Room { id: number; name: string; area: number; middle: Point }
export type ZoneKind = "keep_out" | "no_mop" | "dark_floor";
export interface Zone { name: string; kind: ZoneKind; outline: Point[] }
export interface Hazard { kind: string; at: Point; radius: number }
export interface Order { strategy?: string; mode?: string; rooms?: string[]; zone?: Point[]; spots?: Point[] }
export interface Outcome { outcome: string; message: string }
export interface Mission extends Outcome { state: string; job: string; order: Order; mapped: number; cleaned: number; progress: number }
export interface Run extends Outcome { began: string | null; job: string; order: Order; duration: number; cleaned: number }
export interface Schedule {
  days: string[]; time: string; time_zone: string; order: Order; enabled: boolean; floor?: number; room_ids?: number[];
}
export interface Storey { id: number; name: string }
export interface Storeys { list: Storey[]; shown: number; robot: number; state: string; message: string; alike: number[] }
export interface StoredSchedule extends Schedule { id: string; next: string; gone?: string[]; waiting?: boolean }
/** Only a fleet's order has the optional fields. A direct one is unknown to the dispatcher. */
export interface DeliveryOrder {
  id: string; room: string; state: string; eta: number; message: string; robot?: string; direct?: boolean; details?: OrderDetails;
}
export interface Member {
  name: string; silent: boolean; message: string; stopped: boolean; paused: boolean; driven: boolean;
  state?: string; floor?: string; pose?: Pose; battery?: number; charging?: boolean;
}
export interface Delivery extends Outcome { state: string; floor: string; distance: number; elapsed: number; orders: DeliveryOrder[] }
export interface OrderDetails { pick_up: string; size: number; priority: number; deadline: number; needs_pin: boolean; compartments: number[] }
export interface Door extends Pose { name: string; floor: string; width: number; fire: boolean }
export interface Place extends Pose { name: string }
export interface Floor { name: string; map: Layer | null; rooms: Place[]; docks: Place[]; lifts: Place[] }
export interface Trial { strategy: string; outcome: string; time: number; coverage: number; repeated: number; energy: number }
export interface Comparison { number: number; running: boolean; progress: number; failure: string; trials: Trial[] }
/** A stroke of the brush on a drawn plan, in the picture's pixels. One that is no wall erases. */
export interface Stroke { points: Point[]; radius: number; wall: boolean }
export interface Reading { summary: string; doubts: string[]; overlay: string }
export interface DraftDoor { name: string; from: Point; to: Point; fire: boolean }
export interface DraftLift { name: string; door_width: number; width: number; depth: number }
export interface DraftFloor { name: string; map: number; rooms: Place[]; docks: Pose[]; doors: DraftDoor[]; lifts: Place[] }
export interface Draft { floors: DraftFloor[]; lifts: DraftLift[] }
/** The robot leaves out the empty lists of a draft. */
export interface SentDraft { floors?: (Partial<DraftFloor> & Pick<DraftFloor, "name" | "map">)[]; lifts?: DraftLift[] }
export interface DraftMap { id: number; source: number; map: Layer; docks: Pose[] }
export interface Problem { text: string; floor?: string; at?: Point }

export interface State {
  features?: string[];
  settings?: Partial<Record<string, number | string>>;
  body?: { radius: number; cleaning_width: number; footprint?: Point[] };
  robot?: Pose | null;
  scan?: Point[];
  plan?: Point[];
  frontiers?: Point[];
  dock?: Pose | null;
  floors?: Storeys;
  map?: Layer | null;
  cleaned?: Layer | null;
  uncleaned?: Layer | null;
  dust?: Layer | null;
  rooms?: { labels: Layer | null; list: Room[] };
  zones?: Zone[];
  hazards?: Hazard[];
  battery?: { level: number | null; charging: boolean };
  water?: number | null;
  modules?: { vacuum: boolean; mop: boolean };
  faults?: { name: string; message: string; stops: boolean }[];
  emergency_stop?: boolean;
  /** Whether somebody has the teleop controls. */
  driven?: boolean;
  /** The navigation goal that a viewer has sent. Its failure is "" while the robot drives there. */
  errand?: { to: Point; failure: string } | null;
  paused?: boolean;
  notices?: { id: number; text: string }[];
  mission?: Mission;
  history?: Run[];
  schedules?: StoredSchedule[];
  delivery?: Delivery;
  order_details?: { compartments: number; orders: Partial<Record<string, OrderDetails>> };
  fleet?: { own: string; dispatcher: boolean; robots: Member[] };
  fleet_orders?: DeliveryOrder[];
  building?: Floor[];
  doors?: Door[];
  open_doors?: Partial<Record<string, boolean>>;
  lifts?: Partial<Record<string, { floor: string; open: boolean }>>;
  commission?: { revision: number; draft: SentDraft; checked: boolean; problems: Problem[]; saved: number; file: string };
  commission_maps?: DraftMap[];
  comparison?: Comparison;
}

/** Sends a request. Returns what read makes of the response, or the error message. */
async function send<T>(method: string, path: string, body: object | undefined, read: (r: Response) => T): Promise<Awaited<T> | string> {
  try {
    const response = await fetch(`api/${path}`, { method, body: body instanceof Blob ? body : JSON.stringify(body) });
    return response.ok ? await read(response) : ((await response.json()) as { error: string }).error;
  } catch {
    return "the robot cannot be reached; try again";
  }
}

/** Sends a request. Returns the error message, or "" on success. */
export const request = (method: string, path: string, body?: object): Promise<string> => send(method, path, body, () => "");

/** Posts a question. Returns the answer, or the error message. */
export const ask = <T>(path: string, body: object): Promise<T | string> => send("POST", path, body, (r) => r.json() as Promise<T>);

/** Reports whether the robot answers, and turns down this browser's token. */
export async function isTokenRefused(): Promise<boolean> {
  const response = await fetch("api/openapi.yaml", { method: "HEAD" }).catch(() => undefined);
  return response?.status === 401;
}

/** Returns an id for something new. A request that repeats an id adds nothing. */
export function newID(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("-");
}

export function openSocket(path: string): WebSocket {
  return new WebSocket(new URL(`api/${path}`, location.href).href.replace(/^http/, "ws"));
}
