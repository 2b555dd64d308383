// Each module ties its part of index.html to the robot's state.

import "./clean";
import "./commission";
import "./deliver";
import "./drawing";
import "./fleet";
import "./teleop";
import "./history";
import "./lab";
import "./rooms";
import "./schedule";
import "./settings";
import "./storeys";
import "./video";
import { connect } from "./live";

connect();
