"""Weights that do not ship: from their makers' address or from the hub, once."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import httpx
import torch

from paperparts.core.errors import SetupError, needing_extra
from paperparts.core.files import write_whole


@dataclass(frozen=True)
class Download:
    setting: str  # with which a user gives a path in its place
    url: str  # of the file, or of a ZIP that holds it
    name: str
    sha256: str  # or its start, where the makers publish no more

    def is_in(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest().startswith(self.sha256)

    def checked(self, path: Path) -> Path:
        if not path.is_file() or not self.is_in(path.read_bytes()):
            raise SetupError(f"{path} is missing, or its checksum is not that of {self.name}; get it from {self.url}")
        return path

    def fetched(self) -> Path:
        path = Path(torch.hub.get_dir()) / "checkpoints" / self.name
        if path.exists():
            return self.checked(path)
        advice = f"Get {self.name} elsewhere, and give its path as `{self.setting}`"
        try:
            data = httpx.get(self.url, follow_redirects=True, timeout=60).raise_for_status().content
            data = zipfile.ZipFile(io.BytesIO(data)).read(self.name) if self.url.endswith(".zip") else data
        except (httpx.HTTPError, zipfile.BadZipFile, KeyError) as error:
            raise SetupError(f"cannot download {self.url}: {str(error).splitlines()[:1]}. {advice}") from error
        if not self.is_in(data):
            raise SetupError(f"{self.url} does not have the right checksum. {advice}")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        return path


def from_hub(repository: str, setting: str) -> Path:
    with needing_extra("models"):
        from huggingface_hub import hf_hub_download
    try:
        return Path(hf_hub_download(repository, "model.safetensors"))
    except OSError as error:
        raise SetupError(
            f"cannot get {repository} from Hugging Face; give the path of its weights as `{setting}`"
        ) from error
