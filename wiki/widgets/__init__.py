"""The live resolver: from a query string and a rulebook to a widget's HTML.

`render.render_query` is the whole way in one function. Apart from `models`, nothing here uses
Django or a clock, so the same code can run in a browser. What a widget needs from the site is
handed to it in a `context.WidgetContext`.
"""
