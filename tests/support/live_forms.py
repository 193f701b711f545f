"""Fills in a form that changes as it is filled in, by the labels that a person would see."""

from lxml import html


class LiveForm:
    """A page's live form. Each change is followed by a refresh, as the page's script would do."""

    def __init__(self, client, page):
        self.client = client
        self.url = page.wsgi_request.get_full_path()
        self._show(page)

    def _show(self, page):
        self.page = page
        [self.form] = html.fromstring(page.text).xpath("//form[@data-live-form]")

    def control(self, label):
        [control] = self.form.xpath(
            ".//*[@aria-label=$label or @id=//label[normalize-space()=$label]/@for]"
            " | .//label[normalize-space()=$label]/*"
            " | .//label[starts-with(normalize-space(), concat($label, ', as text'))]/*",
            label=label,
        )
        return control

    def labels(self):
        return [" ".join(label.text_content().split()) for label in self.form.xpath(".//label")]

    def shown(self, label):
        """What a control shows: for a menu, the label of the chosen option."""
        control = self.control(label)
        if control.tag == "select":
            return control.xpath(".//option[@value=$value]", value=control.value)[0].text
        return control.value.strip()

    def set(self, label, text):
        control = self.control(label)
        if control.tag == "select":
            control.value = control.xpath(".//option[.=$text]/@value", text=text)[0]
        elif control.get("type") in ("checkbox", "radio"):
            control.checked = text
        else:
            control.value = text
        return self.press(refresh="rows")

    def fill(self, answers):
        for label, text in answers.items():
            self.set(label, text)
        return self

    def press(self, **button):
        """Presses a button that shows the form again."""
        self._show(self.send(**button))
        return self

    def send(self, **button):
        # A browser drops the line break that follows a text area's opening tag.
        values = {name: text.removeprefix("\n") for name, text in self.form.form_values()}
        del values["csrfmiddlewaretoken"]
        return self.client.post(self.url, values | button, follow=True)
