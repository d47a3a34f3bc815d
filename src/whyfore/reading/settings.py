"""The `[reader]` table of whyfore.toml."""

from pydantic import BaseModel, ConfigDict, Field, field_validator


class LanguageModelSettings(BaseModel):
    """An OpenAI-compatible server. `key_variable` names the environment variable that holds its key, if any."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str
    model: str = Field(min_length=1)
    key_variable: str | None = None
    timeout: float = Field(default=120, gt=0)
    retries: int = Field(default=4, ge=0, le=10)

    @field_validator("url")
    @classmethod
    def _is_web_address(cls, url: str) -> str:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError("must begin with http:// or https://, as in http://localhost:8080/v1")
        return url


class ReaderSettings(BaseModel):
    """`parser` is the name or folder of an English spaCy pipeline. With a `language_model`, that reads instead."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    parser: str | None = None
    language_model: LanguageModelSettings | None = None
