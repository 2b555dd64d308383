openapi: 3.0.3
info:
  title: Wend's dashboard
  version: "1"
  description: >-
    Lengths are metres in the map's frame, angles radians, areas square metres, times seconds, and
    shares go from 0 to 1. A JSON body has at most 64 KiB, and an unknown field in it is an error.
    Later versions may add parts and fields to the answers.
security: [{}, {token: []}]

paths:
  /api/state:
    get:
      summary: All that the dashboard knows
      responses:
        "200":
          description: A part that nobody has published is missing.
          content: {application/json: {schema: {$ref: "#/components/schemas/State"}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/live:
    get:
      summary: The state as it changes
      description: >-
        The first message is a whole State, and each later one has the parts that have changed, at most
        ten times and at least once a second. A ping follows each; the next waits for its pong.
      parameters:
        - {name: dust, in: query, description: Send that part too., schema: {type: boolean}}
      responses:
        "101": {description: A WebSocket.}
        default: {$ref: "#/components/responses/Refused"}
  /api/drive:
    get:
      summary: Drive by hand
      description: >-
        Opening this socket pauses the robot's work, and holds the wheels. A second one is closed with
        the code 1013. Twenty times a second the server sends {"tick": N}. Answer each with a Command.
        A command holds until 0.3 s after its tick was sent, and is dropped if it comes later. The server
        closes the socket, and gives the reason, after 3 s of silence, a minute of commands that do nothing,
        or 3 s in which every round trip takes over 0.25 s.
      responses:
        "101": {description: A WebSocket.}
        default: {$ref: "#/components/responses/Refused"}
  /api/video:
    get:
      summary: A frame of the camera
      parameters:
        - {name: after, in: query, description: "The Frame-Number that you have. Without it, the next frame.", schema: {type: string}}
      responses:
        "200":
          description: The latest frame.
          headers: {Frame-Number: {schema: {type: integer}}}
          content: {image/jpeg: {}, image/png: {}}
        "204": {description: No new frame has come within 2 s.}
        default: {$ref: "#/components/responses/Refused"}
  /api/history.csv:
    get:
      summary: The past runs
      responses:
        "200":
          description: A text that a spreadsheet would take for a formula begins with an apostrophe.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/mission:
    post:
      summary: Start a job in place of the running one
      description: >-
        An order that the robot cannot begin is refused, and the running job goes on. The same request
        again within 3 s changes nothing. The outcome comes in the part mission.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [job]
              properties:
                job: {type: string, enum: [clean, explore, dock]}
                order: {$ref: "#/components/schemas/Order"}
      responses: &done
        "204": {description: Done.}
        default: {$ref: "#/components/responses/Refused"}
  /api/mission/pause:
    post:
      summary: Pause a mission or a delivery round
      requestBody: &whom
        content:
          application/json:
            schema: {type: object, properties: {robot: {type: string, description: "One of a fleet. Without it, the request is for them all."}}}
      responses: *done
  /api/mission/resume:
    post:
      summary: Go on with it
      requestBody: *whom
      responses: *done
  /api/mission/stop:
    post:
      summary: End a mission or a trip where the robot is
      responses: *done
  /api/go:
    post:
      summary: Pause the work, and go to a point
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [to], properties: {to: {$ref: "#/components/schemas/Point"}}}
      responses: *done
  /api/emergency-stop:
    put:
      summary: Hold the wheels and pause the work, or release the wheels
      description: In a fleet this is for all robots. The answer is 504, and names them, if some do not confirm it; the others have obeyed.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: ["on"], properties: {"on": {type: boolean}}}
      responses: *done
  /api/notices/{id}:
    delete:
      summary: Dismiss a notice, for all viewers
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses: *done
  /api/floors:
    post:
      summary: Show, name or remove a floor of the home, or say which the robot is on
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              properties:
                action: {type: string, enum: [show, here, new, rename, remove]}
                floor: {type: string, description: A name or an id. Not for new.}
                name: {type: string, description: For rename and new.}
      responses: *done
  /api/rooms:
    post:
      summary: Change the rooms
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              properties:
                action: {type: string, enum: [rename, merge, split, update, reset]}
                rooms: {type: array, items: {type: string}, description: Names or ids.}
                name: {type: string, description: For rename.}
                line: {$ref: "#/components/schemas/Points"}
      responses: *done
  /api/zones:
    post:
      summary: Add a zone, or replace that of its name
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Zone"}
      responses: *done
    delete:
      summary: Remove a zone; it is safe to repeat
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}}
      responses: *done
    patch:
      summary: Rename a zone; it is safe to repeat
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [name], properties: {name: {type: string}}}
      responses: *done
  /api/hazards:
    post:
      summary: Forget single hazards, or put them back; it is safe to repeat
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {remove: {$ref: "#/components/schemas/Hazards"}, add: {$ref: "#/components/schemas/Hazards"}}}
      responses: *done
    delete:
      summary: Forget all hazards
      responses: *done
  /api/schedules/{id}:
    put:
      summary: Add or replace a schedule; there can be 50
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, pattern: "^[\\w-]{1,64}$"}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Schedule"}
      responses: *done
    delete:
      summary: Remove a schedule
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, pattern: "^[\\w-]{1,64}$"}}
      responses: *done
  /api/orders:
    post:
      summary: Order a delivery; in a fleet, from the dispatcher
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [room]
              properties:
                room: {type: string}
                id: {type: string, description: Of your choosing; it makes the request safe to repeat.}
                pick_up: {type: string, description: The room at which the robot waits to be loaded.}
                size: {type: integer, minimum: 0, description: The compartments that it takes.}
                priority: {type: integer, minimum: -10, maximum: 10}
                deadline: {type: number, minimum: 0, description: Seconds from now.}
                pin: {type: string, pattern: '^(\d{4,12})?$'}
      responses: *done
  /api/orders/load:
    post:
      summary: Confirm that an order has been put into its compartments
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OrderID"}
      responses: *done
  /api/orders/unload:
    post:
      summary: Confirm that an order that went back has been taken out
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OrderID"}
      responses: *done
  /api/orders/collect:
    post:
      summary: Take an order at the door, with its PIN
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [id, pin], properties: {id: {type: string}, robot: {type: string}, pin: {type: string}}}
      responses: *done
  /api/orders/cancel:
    post:
      summary: Cancel an order
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OrderID"}
      responses: *done
  /api/orders/confirm:
    post:
      summary: Confirm that an order was picked up
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OrderID"}
      responses: *done
  /api/settings/{name}:
    put:
      summary: Change a setting; only route_order outlasts a restart
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, enum: [speed, time_lapse, lift_wait, route_order]}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [value], properties: {value: {oneOf: [{type: number}, {type: string}]}}}
      responses: *done
  /api/commission/maps:
    post:
      summary: Copy one of the robot's maps, for floors of the draft
      description: It comes in the part commission_maps. Earlier maps that no floor has are dropped.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                floor: {type: integer, description: "The id in the part floors. If left out, the one that is shown. Another needs a state folder."}
      responses:
        "200":
          description: The copy's id.
          content: {application/json: {schema: {type: object, properties: {id: {type: integer}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/commission/draft:
    put:
      summary: Replace the draft of a building
      description: >-
        The body may have 1 MiB. A draft with mistakes is kept, and they come in the part commission.
        The answer is 409 if the revision is not the present one; otherwise that grows by one.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [revision, draft]
              properties: {revision: {type: integer}, draft: {$ref: "#/components/schemas/Draft"}}
      responses: *done
  /api/commission/save:
    post:
      summary: Write the draft as building/building.yaml in the state folder, with its maps
      description: It is refused while the draft has mistakes, and with 409 if the revision is not the present one.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [revision], properties: {revision: {type: integer}}}
      responses: *done
  /api/commission/building.zip:
    get:
      summary: The files that saving would write
      responses:
        "200":
          description: It is refused while the draft has mistakes.
          content: {application/zip: {}}
        default: {$ref: "#/components/responses/Refused"}
  /api/simulation/boxes:
    post:
      summary: Drop a box of 35 cm on the robot's floor
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [at], properties: {at: {$ref: "#/components/schemas/Point"}}}
      responses: *done
    delete:
      summary: Take all those boxes away
      responses: *done
  /api/simulation/plan:
    put:
      summary: Start the simulation anew on a floor plan of at most 8 MiB; an emergency stop stays on
      parameters:
        - {name: resolution, in: query, description: Metres a pixel., schema: {type: number, default: 0.05}}
      requestBody: {required: true, content: {"*/*": {}}}
      responses: *done
  /api/simulation/drawing:
    post:
      summary: Read a drawn floor plan, as "wend world import" does; the body may have 12 MiB
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [picture, resolution]
              properties:
                picture: {type: string, format: byte}
                resolution: {type: number, description: Metres a pixel.}
                strokes:
                  type: array
                  description: Corrections, in pixels from the upper left corner of the picture.
                  items:
                    type: object
                    properties:
                      points: {$ref: "#/components/schemas/Points"}
                      radius: {type: number}
                      wall: {type: boolean, description: A stroke that is no wall erases.}
                load: {type: boolean, description: Start the simulation anew on the result; an emergency stop stays on.}
      responses:
        "200":
          description: What was understood.
          content:
            application/json:
              schema:
                type: object
                properties:
                  summary: {type: string}
                  doubts: {type: array, items: {type: string}}
                  overlay: {type: string, format: byte, description: A PNG to stretch over the picture.}
        default: {$ref: "#/components/responses/Refused"}
  /api/simulation/comparison:
    post:
      summary: Compare the strategies; the result comes in the part comparison
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {world: {type: string, description: A built-in one; empty for the robot's own.}}}
      responses: *done
    delete:
      summary: Cancel the comparison, if one is under way
      responses: *done
  /api/simulation/comparison/{picture}:
    get:
      summary: A picture of the last comparison
      parameters:
        - {name: picture, in: path, required: true, schema: {type: string, enum: [tracks.png, curves.png]}}
      responses:
        "200": {description: The picture., content: {image/png: {}}}
        default: {$ref: "#/components/responses/Refused"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if Wend has printed one.}
  responses:
    Refused:
      description: >-
        400 the request makes no sense, 401 no token, 403 another site or host, 409 a person holds
        the robot or has changed the draft, 413 too large, 503 no node does that, 504 no answer, 507 the disk is full.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}
  schemas:
    Point: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
    Points: {type: array, items: {$ref: "#/components/schemas/Point"}}
    Pose: {type: object, nullable: true, properties: {at: {$ref: "#/components/schemas/Point"}, yaw: {type: number}}}
    Places: {type: array, items: {type: object, properties: {name: {type: string}, at: {$ref: "#/components/schemas/Point"}, yaw: {type: number}}}}
    Layer:
      type: object
      nullable: true
      properties:
        origin: {$ref: "#/components/schemas/Point"}
        resolution: {type: number}
        width: {type: integer}
        height: {type: integer}
        runs: {type: array, items: {type: integer}, description: "The cells, row by row from the lowest, as pairs of a value and a count."}
    Order:
      type: object
      description: With no rooms, zone or spots, it is the whole floor.
      properties:
        strategy: {type: string, example: cells}
        mode: {type: string, enum: [vacuum, mop, both]}
        rooms: {type: array, items: {type: string}}
        zone: {$ref: "#/components/schemas/Points"}
        spots: {$ref: "#/components/schemas/Points"}
    Zone:
      type: object
      required: [kind, outline]
      properties: {name: {type: string}, kind: {type: string, enum: [keep_out, no_mop, dark_floor]}, outline: {$ref: "#/components/schemas/Points"}}
    Hazards:
      type: array
      items: {type: object, properties: {kind: {type: string, example: cliff}, at: {$ref: "#/components/schemas/Point"}, radius: {type: number}}}
    Schedule:
      type: object
      required: [days, time, time_zone, enabled]
      properties:
        id: {type: string, readOnly: true}
        days: {type: array, items: {type: string, enum: [mon, tue, wed, thu, fri, sat, sun]}}
        time: {type: string, example: "09:30"}
        time_zone: {type: string, example: Europe/Berlin}
        order: {$ref: "#/components/schemas/Order"}
        enabled: {type: boolean}
        floor: {type: integer, description: "The id of its floor. If left out, it is the one that it had, or the one that is shown."}
        room_ids:
          type: array
          items: {type: integer}
          description: >-
            The id of each of the order's rooms, or 0 while it is unknown. The robot fills these in, and
            keeps the order's names current. Send them back to keep a room that is gone from matching a new one of its name.
        next: {type: string, format: date-time, readOnly: true}
        gone: {type: array, items: {type: string}, readOnly: true, description: The order's rooms that no longer exist.}
        waiting: {type: boolean, readOnly: true, description: It is due and waits for another schedule's cleaning.}
    OrderID:
      type: object
      required: [id]
      properties:
        id: {type: string}
        robot: {type: string, description: "In a fleet, the robot to ask. Without it, the dispatcher cancels, and all else goes to the robot that has the order."}
    OrderDetails:
      type: object
      properties:
        pick_up: {type: string}
        size: {type: integer}
        priority: {type: integer}
        deadline: {type: number, description: Seconds after it was placed; 0 for none.}
        needs_pin: {type: boolean}
        compartments: {type: array, items: {type: integer}}
    Draft:
      type: object
      description: >-
        Names have 1 to 64 letters, and those of floors and lifts must differ. An empty list may be left out.
        There are at most 100 floors, 30 lifts, 100 docks, 2,000 doors and 5,000 rooms.
      properties:
        floors:
          type: array
          description: From the lowest up. Poses are in the frame of the floor's map. The first dock of all is home.
          items:
            type: object
            required: [name, map]
            properties:
              name: {type: string}
              map: {type: integer, description: An id in the part commission_maps. Several floors may have the same.}
              rooms: {$ref: "#/components/schemas/Places"}
              docks: {type: array, items: {$ref: "#/components/schemas/Pose"}}
              doors:
                type: array
                items:
                  type: object
                  properties: {name: {type: string}, from: {$ref: "#/components/schemas/Point"}, to: {$ref: "#/components/schemas/Point"}, fire: {type: boolean}}
              lifts: {$ref: "#/components/schemas/Places"} # the middle of each lift's sill, facing into the cabin
        lifts:
          type: array
          items:
            type: object
            required: [name, door_width, width, depth]
            properties: {name: {type: string}, door_width: {type: number}, width: {type: number}, depth: {type: number}}
    Command:
      type: object
      required: [tick]
      properties:
        tick: {type: integer}
        forward: {type: number, minimum: -1, maximum: 1, description: A share of manual_speed.}
        left: {type: number, minimum: -1, maximum: 1, description: A share of manual_turn.}
        vacuum: {type: boolean}
        mop: {type: boolean}
    State:
      type: object
      properties:
        features: {type: array, items: {type: string, example: clean}, description: What this robot can do now.}
        settings:
          type: object
          properties: {speed: {type: number}, time_lapse: {type: number}, lift_wait: {type: number}, route_order: {type: string, enum: [best, nearest, given]}}
        body:
          type: object
          properties:
            radius: {type: number}
            cleaning_width: {type: number}
            footprint: {type: array, items: {$ref: "#/components/schemas/Point"}, description: "The corners in the robot's frame; absent for a disc"}
        robot: {$ref: "#/components/schemas/Pose"} # null while it is lost
        dock: {nullable: true, allOf: [{$ref: "#/components/schemas/Pose"}]}
        floors:
          type: object
          description: As wend_msgs/Storeys. The map, the rooms, the zones, the hazards and the dock are those of the floor that is shown.
          properties:
            list: {type: array, items: {type: object, properties: {id: {type: integer}, name: {type: string}}}}
            shown: {type: integer}
            robot: {type: integer}
            state: {type: string, enum: [sure, searching, unknown, asking, browsing]}
            message: {type: string}
            alike: {type: array, items: {type: integer}}
        scan: {$ref: "#/components/schemas/Points"}
        plan: {$ref: "#/components/schemas/Points"}
        frontiers: {$ref: "#/components/schemas/Points"}
        map: {$ref: "#/components/schemas/Layer"} # -1 unknown, 0 free, 100 occupied
        cleaned: {$ref: "#/components/schemas/Layer"} # 100 where it is
        uncleaned: {$ref: "#/components/schemas/Layer"} # 100 on ordered floor that the last run left
        dust: {$ref: "#/components/schemas/Layer"} # 50 on untouched floor
        rooms:
          type: object
          properties:
            labels: {$ref: "#/components/schemas/Layer"} # each cell's id, or 0
            list: {type: array, items: {type: object, properties: {id: {type: integer}, name: {type: string}, area: {type: number}, middle: {$ref: "#/components/schemas/Point"}}}}
        zones: {type: array, items: {$ref: "#/components/schemas/Zone"}}
        hazards: {$ref: "#/components/schemas/Hazards"}
        battery: {type: object, properties: {level: {type: number, nullable: true}, charging: {type: boolean}}}
        water: {type: number, nullable: true}
        modules: {type: object, properties: {vacuum: {type: boolean}, mop: {type: boolean}}}
        faults: {type: array, items: {type: object, properties: {name: {type: string}, message: {type: string}, stops: {type: boolean}}}}
        emergency_stop: {type: boolean}
        driven: {type: boolean, description: Somebody has the controls.}
        paused: {type: boolean, description: The work waits for resume.}
        notices:
          type: array
          description: What has happened and is neither dismissed nor outdated, the newest first.
          items: {type: object, properties: {id: {type: integer}, text: {type: string}}}
        errand: {type: object, nullable: true, properties: {to: {$ref: "#/components/schemas/Point"}, failure: {type: string}}}
        mission:
          type: object
          description: As wend_msgs/MissionStatus.
          properties:
            state: {type: string}
            job: {type: string}
            order: {$ref: "#/components/schemas/Order"}
            mapped: {type: number}
            cleaned: {type: number}
            progress: {type: number}
            outcome: {type: string}
            message: {type: string}
        history:
          type: array
          items:
            type: object
            properties:
              began: {type: string, format: date-time, nullable: true, description: Null for a run that was simulated in lockstep.}
              job: {type: string}
              order: {$ref: "#/components/schemas/Order"}
              duration: {type: number}
              cleaned: {type: number}
              outcome: {type: string}
              message: {type: string}
        schedules: {type: array, items: {$ref: "#/components/schemas/Schedule"}}
        skipped: {type: string, description: Why the last scheduled cleaning did not start.}
        delivery:
          type: object
          description: As wend_msgs/DeliveryStatus.
          properties:
            state: {type: string}
            floor: {type: string}
            distance: {type: number}
            elapsed: {type: number}
            outcome: {type: string}
            message: {type: string}
            orders:
              type: array
              items: {type: object, properties: {id: {type: string}, room: {type: string}, state: {type: string}, eta: {type: number}, message: {type: string}}}
        building:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              map: {$ref: "#/components/schemas/Layer"}
              rooms: {$ref: "#/components/schemas/Places"}
              docks: {$ref: "#/components/schemas/Places"}
              lifts: {$ref: "#/components/schemas/Places"}
        order_details:
          type: object
          properties:
            compartments: {type: integer}
            orders:
              type: object
              description: By id, for those that are open or have failed.
              additionalProperties: {$ref: "#/components/schemas/OrderDetails"}
        fleet:
          type: object
          description: Only for a robot of a fleet. All parts but this and fleet_orders are still that one robot's.
          properties:
            own: {type: string, description: The name of the robot that serves this page.}
            dispatcher: {type: boolean, description: Whether it takes orders.}
            robots:
              type: array
              items:
                type: object
                description: What is not known is left out. Of a silent robot, this is the last that was heard.
                properties:
                  name: {type: string}
                  silent: {type: boolean}
                  state: {type: string}
                  message: {type: string}
                  floor: {type: string}
                  pose: {$ref: "#/components/schemas/Pose"}
                  battery: {type: number}
                  charging: {type: boolean}
                  stopped: {type: boolean}
                  paused: {type: boolean}
                  driven: {type: boolean}
        fleet_orders:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              room: {type: string}
              state: {type: string}
              eta: {type: number}
              message: {type: string}
              robot: {type: string, description: Empty while it waits for one.}
              direct: {type: boolean, description: "The robot was given it directly, so the dispatcher does not know it."}
              details: {$ref: "#/components/schemas/OrderDetails"}
        doors:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              floor: {type: string}
              at: {$ref: "#/components/schemas/Point"}
              yaw: {type: number}
              width: {type: number}
              fire: {type: boolean}
        open_doors: {type: object, description: By name in lower case., additionalProperties: {type: boolean}}
        lifts: {type: object, additionalProperties: {type: object, properties: {floor: {type: string}, open: {type: boolean}}}}
        commission:
          type: object
          properties:
            revision: {type: integer}
            draft: {$ref: "#/components/schemas/Draft"}
            checked: {type: boolean, description: Whether the problems are those of this revision yet.}
            problems:
              type: array
              description: What wend world check finds. One that has no place has only a text.
              items: {type: object, properties: {text: {type: string}, floor: {type: string}, at: {$ref: "#/components/schemas/Point"}}}
            saved: {type: integer, description: The revision that was last saved; 0 for none.}
            file: {type: string, description: Where it is saved; empty without a state folder.}
        commission_maps:
          type: array
          items:
            type: object
            properties:
              id: {type: integer}
              source: {type: integer, description: The id in the part floors of the one that it is a copy of.}
              map: {$ref: "#/components/schemas/Layer"}
              docks: {type: array, items: {$ref: "#/components/schemas/Pose"}, description: Those that the robot knew there.}
        comparison:
          type: object
          properties:
            number: {type: integer}
            running: {type: boolean}
            progress: {type: number}
            failure: {type: string}
            trials:
              type: array
              items:
                type: object
                properties: {strategy: {type: string}, outcome: {type: string}, time: {type: number}, coverage: {type: number}, repeated: {type: number}, energy: {type: number}}
