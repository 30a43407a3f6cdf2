"""What `everwhen connect` keeps in a data folder so that its server answers under a public URL."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from everwhen.hosting.auth import oauth
from everwhen.hosting.settings import Settings
from everwhen_client.errors import SetupError

_FILE = "public.json"


class Publication(BaseModel):
    public_url: Annotated[str, AfterValidator(oauth.origin)]
    http_port: int = Field(ge=1, le=65535)
    keys: dict[str, list[str]]
    """The ids of the keys that were made for each assistant."""


def read(folder: Path) -> Publication | None:
    path = folder / _FILE
    try:
        return Publication.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SetupError(f"cannot use the data folder {folder}: {error.strerror}") from error
    except ValidationError:
        raise SetupError(f"{path} is damaged; delete it, and run `everwhen connect` again") from None


def write(folder: Path, publication: Publication | None) -> None:
    if publication is None:
        (folder / _FILE).unlink(missing_ok=True)
        return
    draft = folder / f"{_FILE}.tmp"
    draft.touch(mode=0o600)
    draft.write_text(publication.model_dump_json())
    draft.replace(folder / _FILE)


def applied(settings: Settings) -> Settings:
    """The settings, with the folder's publication for those that the user has not chosen."""
    if not (kept := read(settings.data)):
        return settings
    unset = {name for name in ("public_url", "http_port") if not settings.is_set(name)}
    return settings.model_copy(update=kept.model_dump(include=unset))
