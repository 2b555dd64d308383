"""Write a coverage strategy, a controller or an explorer as a class, and name it to Wend as FILE.py:CLASS.

Wend waits for each call, so a mission's virtual time does not depend on how long Python takes.
Lengths are in metres and angles in radians. Places are in the frame of the robot's map.
The module wend.gym has an environment for learning to drive.
"""

from ._methods import Controller, Explorer, Floor, Robot, State, Strategy, View
from ._sensing import Grid, Points, Pose, Scan

__all__ = ["Controller", "Explorer", "Floor", "Grid", "Points", "Pose", "Robot", "Scan", "State", "Strategy", "View"]
