"""Shows a form's expressions and lists as rows of menus, and reads the rows back as text.

Each module has two halves. `fill_…` turns text into the values of the rows' controls, and `read_…`
lays out the controls for such values and returns the text that they say.
"""
