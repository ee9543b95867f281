"""Finding a database on disk, fetching it from PhysioNet if it is absent, and checking its files."""

import hashlib
import logging
import os
import re
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

lazy import pooch
lazy from platformdirs import user_cache_path

from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.data.tables import match_records, read_text
from ecgrepro.errors import UserError, some
from ecgrepro.files import locked, write_text
from ecgrepro.method import progress

log = logging.getLogger(__name__)
CHECKSUMS = "SHA256SUMS.txt"
PHYSIONET = "https://physionet.org/files/"
RETRIES = 3
RECORDS = "RECORDS"
DOWNLOADED = ".downloaded"
"""It marks a folder as ours to complete."""
SHA256 = re.compile(r"[0-9a-f]{64}")
WEB_PAGE = re.compile(rb"<(!doctype html|html|head|body|meta|script|form)\b", re.IGNORECASE)
Files = dict[str, str | None]
"""Names, each with its SHA-256 if that is known."""


def data_folder() -> Path:
    if named := os.environ.get("ECGREPRO_DATA"):
        return Path(named).expanduser()
    return user_cache_path("ecgrepro")


def _url(spec: DatasetSpec) -> str:
    mirror = spec.mirror or os.environ.get("ECGREPRO_MIRROR") or PHYSIONET
    return f"{mirror.rstrip('/')}/{spec.folder}/"


def locate(spec: DatasetSpec) -> Path:
    """The database's folder, downloaded first if need be."""
    if spec.path is not None:
        root = Path(spec.path).expanduser().resolve()
        if not root.is_dir():
            raise UserError(f"dataset.path={spec.path} is not a folder. Point it at the unzipped files.")
        return root
    if spec.folder is None:
        raise UserError(f"{spec.name} needs your own copy of the files: add dataset.path=DIR.")
    root = (data_folder() / spec.folder).resolve()
    if needs_download(spec, root):
        _download(spec, _url(spec), root)
    return root


def needs_download(spec: DatasetSpec, root: Path) -> bool:
    """Whether the database is absent, or is an earlier download that lacks files. A user's own copy is left alone."""
    if not root.is_dir() or all(path.name in (CHECKSUMS, DOWNLOADED) for path in root.iterdir()):
        return True
    if spec.downloads:
        return (root / DOWNLOADED).exists() and bool(_absent(spec.downloads, root))
    # A download of some records has the checksums but no RECORDS, and one by an earlier release has no other mark.
    if not (root / DOWNLOADED).exists() and ((root / RECORDS).exists() or RECORDS not in checksums(root)):
        return False
    if not all((root / name).exists() for name in (CHECKSUMS, *(() if spec.records else (RECORDS,)))):
        return True
    return bool(_absent(_record_files(spec, root, checksums(root)), root))


def _absent(files: Files, root: Path) -> Files:
    """An archive may have been deleted since it was unpacked."""
    return {
        name: sha
        for name, sha in files.items()
        if not (root / name).exists() and not (name.endswith(".zip") and (root / name).with_suffix("").is_dir())
    }


def _record_files(spec: DatasetSpec, folder: Path, sums: dict[str, str]) -> Files:
    """The headers, signals and annotations of the records, with their published checksums."""
    typed = spec.records or read_text(folder / RECORDS).split()
    records = match_records(typed, (name.removesuffix(".hea") for name in sums if name.endswith(".hea")))
    names = (f"{record}.{end}" for record in filter(None, records) for end in ("hea", "dat", "xyz", spec.annotator))
    inside = (name for name in names if not PurePosixPath(name).is_absolute() and ".." not in name)
    return {name: sums[name] for name in inside if name in sums}


def _fetch(files: Files, spec: DatasetSpec, staging: Path) -> None:
    pooch.get_logger().setLevel("WARNING")
    fetcher = pooch.create(staging, _url(spec), registry=files, retry_if_failed=RETRIES)
    for name in progress(files, f"downloading {spec.name}"):
        if files[name] is None:  # Nothing would tell a bad copy from an earlier try.
            (staging / name).unlink(missing_ok=True)
        fetcher.fetch(name, downloader=pooch.HTTPDownloader(progressbar=name.endswith(".zip"), timeout=30))
        if files[name] is None:
            with (staging / name).open("rb") as file:
                start = file.read(4096)
            if not start.strip() or WEB_PAGE.search(start):
                raise ValueError(f"the server sent a web page or nothing for {name}. Does this network need a login?")


def _fetch_records(spec: DatasetSpec, staging: Path, root: Path) -> None:
    _fetch({CHECKSUMS: None}, spec, staging)
    sums = checksums(staging)
    if not sums or not (spec.records or RECORDS in sums):
        raise ValueError(f"its {CHECKSUMS} is not a list of checksums that includes {RECORDS}")
    if not spec.records:
        _fetch({RECORDS: sums[RECORDS]}, spec, staging)
    files = _record_files(spec, staging, sums)
    typed = spec.records or read_text(staging / RECORDS).split()
    found = match_records(typed, (name.removesuffix(".hea") for name in files if name.endswith(".hea")))
    if unlisted := [name for name, record in zip(typed, found, strict=True) if not record]:
        if spec.records:
            raise UserError(f"{spec.title} has no record {some(unlisted)} at {_url(spec)}.")
        raise ValueError(f"its {CHECKSUMS} lacks record {some(unlisted)}")
    _fetch(_absent(files, root), spec, staging)


def _move_in(source: Path, target: Path) -> None:
    """Rename what `target` lacks, a whole folder at once if possible. Windows cannot rename over even an empty one."""
    if target.is_dir() and source.is_dir():
        for path in sorted(source.iterdir()):
            _move_in(path, target / path.name)
    elif not target.exists() or target.name == CHECKSUMS:
        source.replace(target)


def _download(spec: DatasetSpec, url: str, root: Path) -> None:
    """Fetch into a folder beside `root` and move that in, so that a broken download resumes and is never read."""
    staging = root.with_name(f"{root.name}.partial")
    try:
        root.parent.mkdir(parents=True, exist_ok=True)
        with locked(root.with_name(f"{root.name}.lock"), f"downloading {spec.name}"):
            if not needs_download(spec, root):
                return
            log.info("Downloading %s from %s to %s", spec.title, url, root)
            if spec.downloads:
                _fetch(_absent(spec.downloads, root), spec, staging)
            else:
                _fetch_records(spec, staging, root)
            for archive in staging.glob("*.zip"):
                with zipfile.ZipFile(archive) as files:
                    files.extractall(staging)
            write_text(staging / DOWNLOADED, "ecgrepro fetches any file that is missing from this folder.\n")
            _move_in(staging, root)
            shutil.rmtree(staging, ignore_errors=True)
    except (OSError, ValueError, zipfile.BadZipFile) as error:  # pooch reports a wrong checksum as ValueError.
        what = ", ".join(spec.downloads) or "the files"
        raise UserError(
            f"Could not download {spec.title}: {error}\n"
            f"Run the command again to resume, or set ECGREPRO_MIRROR to another mirror. To do it by hand, download "
            f"{what} from {url} and unzip into {root}, or into any folder that you then name with dataset.path=DIR."
        ) from None


def checksums(root: Path) -> dict[str, str]:
    """The SHA-256 of each file that the folder's checksum list names."""
    path = root / CHECKSUMS
    lines = (line.split() for line in path.read_text(errors="replace").splitlines()) if path.exists() else ()
    return {cells[1].lstrip("*"): cells[0] for cells in lines if len(cells) == 2 and SHA256.fullmatch(cells[0])}


def verify(root: Path, files: Iterable[Path], sums: dict[str, str]) -> None:
    """Refuse files that differ from their checksum. Text may have had its line ends changed, as git does."""
    damaged = []
    for path in files:
        if expected := sums.get(path.relative_to(root).as_posix()):
            forms = [path.read_bytes()]
            if path.suffix in ("", ".hea", ".csv"):
                unix = forms[0].replace(b"\r\n", b"\n")
                if path.suffix == ".csv":  # CinC 2017 also serves its labels with the records' folders, as A00/A00001.
                    unix = re.sub(rb"(?m)^\w+/", b"", unix)
                forms += [unix, unix.replace(b"\n", b"\r\n")]
            if all(hashlib.sha256(form).hexdigest() != expected for form in forms):
                damaged.append(path)
    if damaged:
        remedy = "Delete, and run the command again." if (root / DOWNLOADED).exists() else "Replace with a fresh copy."
        raise UserError(f"Damaged (the checksum does not match): {some(damaged)}. {remedy}")


def require(files: Iterable[Path], spec: DatasetSpec) -> None:
    if missing := [path for path in files if not path.is_file()]:
        source = f" from {_url(spec)}" if spec.folder else ""
        raise UserError(f"{spec.title} lacks {len(missing)} file(s): {some(missing)}. Restore them{source}.")
