"""The lines of JSON that pass between Python and the program wend. Arrays come as their memory, in Base64."""

import base64
import json
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ._sensing import Grid, Scan

# This must equal ProtocolVersion in internal/app/python.
VERSION = 1


def check_version(theirs: int) -> None:
    if theirs != VERSION:
        raise RuntimeError("the program wend and the Python package are of different releases; install both from one")


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    line = pipe.readline()
    if not line:
        raise EOFError
    return json.loads(line)


def array(text: str, dtype: str) -> NDArray[Any]:
    return np.frombuffer(bytearray(base64.b64decode(text)), dtype)


def rows(text: str, columns: int) -> NDArray[np.float64]:
    return array(text, "<f8").reshape(-1, columns)


def grid(fields: dict[str, Any], dtype: str) -> Grid[Any]:
    return Grid(array(fields["cells"], dtype).reshape(fields["shape"]), tuple(fields["origin"]), fields["resolution"])


def scan(fields: dict[str, Any]) -> Scan:
    ranges = array(fields["ranges"], "<f4")
    return Scan(fields["first"] + fields["step"] * np.arange(len(ranges)), ranges)
