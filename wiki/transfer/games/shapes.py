"""What the shapes of a game's files have in common."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from resolver.loading.schema import Text
from resolver.typed_input import TypedInputError, parse_date


def _parse_optional_date(value: object) -> date | None:
    if not value:
        return None
    try:
        return parse_date(value)
    except TypedInputError as error:
        raise ValueError(str(error).rstrip(".")) from None


OptionalDate = Annotated[date | None, BeforeValidator(_parse_optional_date)]


class Details(BaseModel):
    """The shape of a YAML file or of front matter. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class PageDetails(Details):
    """The front matter that all pages share. A dump has only a subclass's fields."""

    title: str = Field(exclude=True)
    lead: str = Field("", max_length=300, exclude=True)
    formerly: list[Text] = Field([], exclude=True)
