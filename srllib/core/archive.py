"""The zip file that holds a saved model or a cache entry: arrays, tables and JSON, no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from srllib import __version__
from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.outputs import atomic, check_replaceable
from srllib.core.streams import StrPath, rereadable

FORMAT_VERSION = 4

Parts = dict[str, Any]

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def write_parts(path: StrPath, parts: Parts, compression: int = zipfile.ZIP_STORED) -> None:
    """Store arrays as `.npy`, data frames as Parquet and everything else as JSON."""
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, part in parts.items():
            buffer = io.BytesIO()
            if isinstance(part, np.ndarray):
                name += ".npy"
                np.save(buffer, part, allow_pickle=False)
            elif isinstance(part, pd.DataFrame):
                name += ".parquet"
                part.to_parquet(buffer)
            else:
                name += ".json"
                buffer.write(json.dumps(part).encode())
            # ZipInfo's fixed date makes equal models equal files.
            archive.writestr(zipfile.ZipInfo(name), buffer.getbuffer(), compression, 1)


def read_parts(path: StrPath) -> Parts:
    """The inverse of `write_parts`. A damaged file raises one of `DAMAGE`, or OSError."""
    parts = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            name, _, suffix = member.filename.rpartition(".")
            readers: dict[str, Any] = {"npy": np.load, "parquet": pd.read_parquet}
            with archive.open(member) as stream:
                # Naming the size keeps a member that lies about it from filling the memory.
                content = io.BytesIO(stream.read(member.file_size))
            parts[name] = readers.get(suffix, json.load)(content)
    return parts


def save_model(path: StrPath, kind: str, parts: Parts) -> None:
    """Write a model's arrays and JSON under a header that names its kind and format."""
    check_replaceable(path, "no saved model", _is_model)
    header = {"kind": kind, "format": FORMAT_VERSION, "srllib": __version__}
    write_parts(path, {"header": header, **parts}, zipfile.ZIP_DEFLATED)


def _is_model(file: StrPath) -> bool:
    """A zip file opens with its first member's name, even if it is cut short."""
    with open(file, "rb") as stream:
        return stream.read(41)[30:] == b"header.json"


def load_model(path: StrPath, kinds: Collection[str]) -> tuple[str, Parts]:
    """Read a model of one of `kinds`, as (its kind, its parts)."""
    path = path if isinstance(path, io.BytesIO) else rereadable(path)
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.check_limit("unpacked bytes in a model", size, limits.MODEL_BYTES)
            with archive.open("header.json") as stream:
                header = json.loads(stream.read(4096))
        if header["format"] > FORMAT_VERSION:
            problem = f"the model's format version is newer than this srllib's ({FORMAT_VERSION})"
            raise SrllibError(problem, value=header["format"], advice="Upgrade srllib.")
        if header["kind"] not in kinds:
            advice = f"Give a model of one of these kinds: {', '.join(kinds)}."
            raise SrllibError("the wrong kind of model", value=header["kind"], advice=advice)
        parts = read_parts(path)
    except SrllibError as error:
        raise error.at(path) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        problem = f"cannot read the model ({error.strerror})"
        raise SrllibError(problem, file=path, advice="Check the path.") from None
    except (*DAMAGE, OSError, MemoryError):
        problem = "this is not a saved model, or it is cut or damaged"
        raise SrllibError(problem, file=path, advice="Copy or save the model again.") from None
    return parts.pop("header")["kind"], parts
