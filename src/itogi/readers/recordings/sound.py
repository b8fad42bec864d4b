"""An audio or video file into samples."""

import av
import numpy as np
from numpy.typing import NDArray

from itogi.domain.errors import InputError
from itogi.readers.files import Input

RATE, MAX_HOURS = 16_000, 6
# The sound may fall short of the length that its file declares by this share, plus a second.
SHORTFALL = 0.03


def decode(given: Input) -> tuple[NDArray[np.float32], bool]:
    """The sound, and whether it is all there. A gap in the stream is filled with silence.

    LiveKit writes nothing while someone is muted; closing the gaps would shift all their turns.
    """
    pieces: list[NDArray[np.generic]] = []
    length, declared, is_sound = 0, 0.0, True
    too_long = InputError(f"{given} is over the limit of {MAX_HOURS} hours", "Cut it into parts")
    try:
        with av.open(given.file, mode="r", metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise InputError(f"{given} has no sound", "Give the recording's audio")
            stream = container.streams.audio[0]
            declared = float((stream.duration or 0) * (stream.time_base or 0))
            if declared > MAX_HOURS * 3600:
                raise too_long
            resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
            for frame in container.decode(stream):
                gap = round((frame.time or 0) * RATE) - length if pieces else 0
                if length + max(gap, 0) > MAX_HOURS * 3600 * RATE:
                    raise too_long
                silence = [np.zeros(gap, np.int16)] if gap > RATE // 2 else []
                for piece in (
                    *silence,
                    *(one.to_ndarray()[0] for one in resampler.resample(frame)),
                ):
                    pieces.append(piece)
                    length += len(piece)
    except (av.FFmpegError, ValueError, OSError) as error:
        if not pieces:
            raise given.damaged("recording", getattr(error, "strerror", error)) from error
        is_sound = False
    if not pieces:
        raise given.damaged("recording", "it has no sound")
    sound = np.concatenate(pieces, dtype=np.float32)
    sound /= 2**15
    return sound, is_sound and length / RATE >= (1 - SHORTFALL) * declared - 1
