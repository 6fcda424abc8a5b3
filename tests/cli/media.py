"""Pictures and recordings as other programs save them. Pillow writes those that it can."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

PCM, FLOAT = 1, 3
WAV_FORMS = {
    "16 bits": {},
    "8 bits": {"bits": 8},
    "24 bits": {"bits": 24},
    "32 bits": {"bits": 32},
    "float": {"bits": 32, "tag": FLOAT},
    "double": {"bits": 64, "tag": FLOAT},
    "extensible": {"bits": 24, "extensible": True},
    "extensible float": {"bits": 32, "tag": FLOAT, "extensible": True},
    "tagged": {"before": b"LIST\5\0\0\0INFOx\0JUNK\2\0\0\0ab", "after": b"id3 \4\0\0\0abcd"},
    "tagged with no padding": {"before": b"LIST\5\0\0\0INFOx"},
    "streamed by ffmpeg": {"length": 0xFFFFFFFF},
    "streamed by sox": {"length": 0x7FFFF000},
    "never finished": {"length": 0},
    "RF64": {"rf64": True, "after": b"LIST\4\0\0\0INFO"},
}


def photo(height, width, seed=0):
    """Blotches of colour, with no symmetry."""
    coarse = np.random.default_rng(seed).integers(0, 256, [5, 6, 3], "u1")
    return Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)


def saved(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def exif(orientation, order=">"):
    maker = struct.pack(order + "HHI4s", 0x10F, 2, 4, b"Cam\0")
    turn = struct.pack(order + "HHIHH", 0x112, 3, 1, orientation, 0)
    return (
        b"Exif\0\0"
        + (b"MM" if order == ">" else b"II")
        + struct.pack(order + "HIH", 42, 8, 2)
        + maker
        + turn
        + bytes(4)
    )


def png(samples, interlaced=False, size=None):
    """Of RGB samples, of 8 bits or of 16 that are big-endian."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    adam7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
    passes = [samples[y::down, x::across] for y, x, down, across in (adam7 if interlaced else [(0, 0, 1, 1)])]
    rows = b"".join(b"\0" + row.tobytes() for each in passes for row in each if row.size)
    header = struct.pack(">IIBBBBB", *(size or samples.shape[1::-1]), 8 * samples.itemsize, 2, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def tone(frames, rate, pitch=440, channels=1):
    """Frame by frame. Each further channel is an octave higher."""
    return 0.5 * np.sin(2 * np.pi * pitch * np.outer(np.arange(frames) / rate, 2 ** np.arange(channels)))


def wav(samples, rate, *, bits=16, tag=PCM, extensible=False, before=b"", after=b"", length=None, rf64=False):
    whole = np.round(samples * 2.0 ** (min(bits, 32) - 1)).astype("<i4") + (128 if bits == 8 else 0)
    data = (
        samples.astype(f"<f{bits // 8}") if tag == FLOAT else whole[..., None].view("u1")[..., : bits // 8]
    ).tobytes()
    frame = samples.shape[1] * bits // 8
    form = struct.pack("<HHIIHH", 0xFFFE if extensible else tag, samples.shape[1], rate, rate * frame, frame, bits)
    if extensible:
        form += struct.pack("<HHIH", 22, bits, 0, tag) + bytes.fromhex("000000001000800000aa00389b71")
    sizes = b"ds64" + struct.pack("<IQQQI", 28, 0, len(data), len(samples), 0) if rf64 else b""
    stated = 0xFFFFFFFF if rf64 else len(data) if length is None else length
    body = b"WAVE" + sizes + b"fmt " + struct.pack("<I", len(form)) + form + before
    body += b"data" + struct.pack("<I", stated) + data + after
    return (b"RF64" if rf64 else b"RIFF") + struct.pack("<I", len(body) if length is None else length) + body
