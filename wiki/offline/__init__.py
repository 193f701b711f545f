"""What a phone needs to keep a game: its pages and rules in a pack, and a Python to run them.

`phone.py` runs in the browser. The rest runs on the site, and the scripts are in
`static/js/offline/`.
"""
