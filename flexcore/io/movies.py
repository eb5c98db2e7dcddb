"""Pictures as a looping GIF, or as an MP4 for slides."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ..errors import FlexError, require
from ..files import replacing

SUFFIXES = (".gif", ".mp4")
FRAMES_PER_SECOND = 12.5
_MP4_LOOPS = 4  # not every player repeats a video


def check_movie(path: str | os.PathLike[str]) -> None:
    """Raise now, before pictures are made, if a library or the folder is missing."""
    _images()
    if _is_mp4(path):
        _encoder()
    if not Path(path).parent.is_dir():
        raise FlexError(f"cannot write {path}: there is no such folder")


def save_movie(path: str | os.PathLike[str], pictures: Sequence[bytes]) -> None:
    """Write one loop's PNG `pictures`, all of one size, in the format that the suffix names."""
    frames = [_images().open(io.BytesIO(png)).convert("RGB") for png in pictures]
    with replacing(path) as temporary:
        if _is_mp4(path):
            video = _encoder().write_frames(
                str(temporary),
                frames[0].size,
                fps=FRAMES_PER_SECOND,
                quality=8,
                output_params=["-f", "mp4"],
            )
            with closing(video):
                video.send(None)
                for frame in frames * _MP4_LOOPS:
                    video.send(frame.tobytes())
        else:
            timing = {"duration": round(1000 / FRAMES_PER_SECOND), "loop": 0}
            frames[0].save(temporary, "GIF", save_all=True, append_images=frames[1:], **timing)


def _is_mp4(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".mp4"


def _images() -> Any:
    return require("PIL.Image", "Saving a movie", "pillow")


def _encoder() -> Any:
    return require("imageio_ffmpeg", "Saving an MP4", "imageio-ffmpeg")
