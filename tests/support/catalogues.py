"""Builds small invented catalogues, in BattleScribe's XML and JSON."""

import json
import zipfile
from io import BytesIO, StringIO
from xml.etree import ElementTree

from django.core.management import call_command

GAME = "wh40k-10e"
RE_ROLL = "This model can reroll charge rolls."


def characteristics(**texts):
    return [{"name": name, "typeId": name, "$text": text} for name, text in texts.items()]


def profile(name, type_name, **texts):
    return {
        "id": f"profile {name}",
        "name": name,
        "typeName": type_name,
        "characteristics": characteristics(**texts),
    }


def stat_line(name, move):
    return profile(name, "Unit", M=move)


def ability(name, text="It is very loud.", **more):
    return profile(name, "Abilities", Description=text) | more


def rule(name, text="It is very quiet."):
    return {"id": name, "name": name, "description": text}


def link(target, type="selectionEntry", **more):
    return {"id": f"link {target}", "name": target, "targetId": target, "type": type, **more}


def at_least(count):
    minimum = {"id": "min", "type": "min", "field": "selections", "scope": "parent"}
    return [minimum | {"value": count}]


def entry(name, *profiles, type="upgrade", **more):
    return {"id": name, "name": name, "type": type, "profiles": list(profiles), **more}


def unit(name, *abilities, move='6"', **more):
    return entry(name, stat_line(name, move), *abilities, type="unit", **more)


def catalogue(*units, name="Fenfolk", **more):
    root = {"id": name, "name": name, "revision": 1, "selectionEntries": list(units), **more}
    return {"catalogue": root}


def game_system(**more):
    forces = [{"id": "army", "name": "Army"}, {"id": "raid", "name": "Raid"}]
    return {"gameSystem": {"id": "system", "name": "System", "forceEntries": forces, **more}}


def as_json(tree):
    return json.dumps(tree).encode()


def as_xml(tree):
    [(tag, root)] = tree.items()
    return ElementTree.tostring(_element(tag, root), encoding="utf-8")


def _element(tag, members):
    element = ElementTree.Element(tag)
    for name, value in members.items():
        if name == "$text":
            element.text = value
        elif name == "description":
            ElementTree.SubElement(element, name).text = value
        elif isinstance(value, list):
            child_tag = name.replace("Entries", "Entry").removesuffix("s")
            children = [_element(child_tag, child) for child in value]
            ElementTree.SubElement(element, name).extend(children)
        elif isinstance(value, bool):
            element.set(name, str(value).lower())
        else:
            element.set(name, str(value))
    return element


def zipped(files):
    output = BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def run_import(path, *options, game=GAME):
    """What the command prints."""
    output = StringIO()
    call_command("import-catalogue", str(path), "--game", game, *options, stdout=output)
    return output.getvalue()


def import_tree(folder, tree, *options):
    file = folder / f"{tree['catalogue']['name']}.cat"
    file.write_bytes(as_xml(tree))
    return run_import(file, *options)
