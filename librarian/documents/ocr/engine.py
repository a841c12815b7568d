"""RapidOCR's models: one finds lines of text, and one reads a line."""

import os
import re
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from librarian.documents.drafts import CacheError
from state.i18n import msg

Corners = NDArray[np.float32]
"""A line's four corners as x and y, clockwise from the top left."""

_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_SETTINGS = {
    "Global.log_level": "critical",
    # The caller chooses the scale and which way is up.
    "Global.use_cls": False,
    "Global.use_preprocess_img": False,
    "Global.use_vertical_padding": False,
    "Det.limit_type": "min",
    "Det.limit_side_len": 32,
    "Det.max_candidates": 10_000,
    # Pages are read side by side, one to a process.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}


def detect(picture: Image.Image) -> list[Corners]:
    boxes = _run(picture, use_det=True, use_rec=False).boxes
    return [] if boxes is None else list(boxes)


def recognise(line: Image.Image) -> tuple[str, float]:
    """Its text, and the mean confidence in its characters."""
    result = _run(line, use_det=False, use_rec=True)
    return result.txts[0].strip(), float(result.scores[0])


def _run(picture: Image.Image, **steps: bool) -> Any:
    try:
        return _engine()(picture, **steps)
    except FileNotFoundError as error:
        raise CacheError(msg("the models for OCR are missing. Install the rapidocr package again")) from error
    except Exception as error:
        if re.search("(?i)bad.alloc|failed to allocate", str(error)):
            raise MemoryError from error
        raise


@cache
def _engine() -> Any:
    # ONNX Runtime reports to its vendor from native code, where a worker's ban on sockets does not reach.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    cv2.setNumThreads(1)
    from rapidocr import RapidOCR

    # Without a path, RapidOCR downloads a model that is missing or damaged.
    paths = {f"{step}.model_path": str(files("rapidocr") / "models" / name) for step, name in _MODELS.items()}
    return RapidOCR(params=_SETTINGS | paths)
