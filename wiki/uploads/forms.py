"""The form for uploading an image."""

from pathlib import PurePath
from typing import Any

from django import forms

from wiki.uploads.images import ImageError, check_file_size

_MAX_DESCRIPTION = 200


class UploadForm(forms.Form):
    image = forms.FileField(
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/gif,image/webp"})
    )
    description = forms.CharField(
        max_length=_MAX_DESCRIPTION, required=False, help_text="For readers who cannot see it."
    )

    def clean_image(self) -> Any:
        """Checks only the size. Decoding is costly, so it waits for the rate limit's check."""
        file = self.cleaned_data["image"]
        try:
            check_file_size(file.size)
        except ImageError as error:
            raise forms.ValidationError(str(error)) from None
        return file

    def alt_text(self) -> str:
        """The description on one line, or the file's name if no description was given."""
        text = self.cleaned_data["description"]
        if not text:
            text = PurePath(self.cleaned_data["image"].name).stem
        return " ".join(text.split())[:_MAX_DESCRIPTION]
