"""Reads the text in a screenshot, a photo or a scanner's file."""

import math
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from librarian.documents import HEIF
from librarian.documents.drafts import BlobStore, Draft, NoTextError
from librarian.documents.ocr.pages import recognised
from librarian.documents.ocr.text import with_ocr
from state.errors import DeskhandError
from state.i18n import msg

# Whatever its suffix, a picture may be any of these. Pillow's other formats include one that starts a program.
_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", *(["HEIF"] if HEIF else []))
_MOST_PIXELS = 120_000_000
_USEFUL_SIDE = 2200  # Of the shorter side: A4 at 270 dpi.
_LEAST_SIDE = 8
_CONTRAST = 64

if HEIF:
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def read_picture(path: Path, blobs: BlobStore) -> list[Draft]:
    with _open(path) as picture:
        # The further frames of other formats are an animation, a preview or a depth map.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        if min(picture.size) < _LEAST_SIDE:
            raise NoTextError
    return [Draft(body=with_ocr({}, recognised(blobs, render, range(1, count + 1))))]


def render(path: Path, number: int) -> Image.Image:
    """As a viewer shows it, and no larger than OCR has use for."""
    with _open(path) as file:
        if number > 1:  # Otherwise it is at the main picture, which in a HEIC file need not be the first.
            file.seek(number - 1)
        file.draft("RGB", (_USEFUL_SIDE, _USEFUL_SIDE))
        if (pixels := math.prod(file.size)) > _MOST_PIXELS:
            raise DeskhandError(
                msg(
                    "it has {size} megapixels, and the limit is {limit}",
                    size=pixels // 10**6,
                    limit=_MOST_PIXELS // 10**6,
                )
            )
        across, down = map(float, file.info.get("dpi", (0, 0)))
        ImageOps.exif_transpose(file, in_place=True)
        picture = _as_rgb(file)
    if file.mode == "1" and across > down * 1.5 > 0:  # A fax's pixels are twice as tall as they are wide.
        picture = picture.resize((picture.width, round(picture.height * min(2.0, across / down))))
    return picture.reduce(max(1, min(picture.size) // _USEFUL_SIDE))


def _open(path: Path) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # It would refuse a JPEG that can be decoded at a smaller size.
    try:
        return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError as error:
        raise ValueError(msg("no picture format that Deskhand reads")) from error


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Converting would turn all but the darkest of 65,536 greys white.
        picture = picture.convert("I").point(lambda grey: grey / 257)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    opacity = picture.getchannel("A")
    shades = picture.convert("L").histogram(opacity)
    # The writing may be white, or black, or both.
    grey = min((255, 0, 128), key=lambda grey: sum(shades[max(0, grey - _CONTRAST) : grey + _CONTRAST]))
    backed = Image.new("RGB", picture.size, (grey, grey, grey))
    backed.paste(picture, mask=opacity)
    return backed
