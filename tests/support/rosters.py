"""Invented rosters, written in each of the forms that list builders export."""

import json
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

TENTH = {"gameSystemId": "sys-352e-adc2-7639-d6a9", "gameSystemName": "The tenth"}
SURGES = "Add 1 to this unit’s Charge rolls while it is wet."


def profile(type_name, name, **characteristics):
    written = [{"name": key, "$text": text} for key, text in characteristics.items()]
    return {"name": name, "typeName": type_name, "characteristics": written}


def stat_line(name, move):
    return profile("Unit", name, M=move)


def ability(name, text="It glows."):
    return profile("Abilities", name, Description=text)


def rule(name, text="It glows.", **more):
    return {"name": name, "description": text, **more}


def selection(type, name, *selections, profiles=(), rules=(), **more):
    lists = {"selections": list(selections), "profiles": list(profiles), "rules": list(rules)}
    return {"type": type, "name": name, "number": 1, **lists, **more}


def unit(name, *selections, move='6"', abilities=(), **more):
    profiles = [stat_line(name, move), *abilities]
    return selection("unit", name, *selections, profiles=profiles, **more)


def roster(*selections, system=TENTH, **force):
    forces = [{"name": "Host", "catalogueName": "Fenfolk", "selections": list(selections), **force}]
    return {"name": "Bog Host", **system, "forces": forces}


def as_json(tree):
    return json.dumps({"roster": tree}).encode()


def as_xml(tree):
    return tostring(_element("roster", tree), encoding="utf-8", xml_declaration=True)


def _element(tag, node):
    element = Element(tag)
    for key, value in node.items():
        if key == "$text":
            element.text = value
        elif key == "description":
            SubElement(element, key).text = value
        elif isinstance(value, list):
            SubElement(element, key).extend(_element(key[:-1], each) for each in value)
        else:
            element.set(key, value if isinstance(value, str) else json.dumps(value))
    return element


def zipped(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def send(client, content, game="wh40k-10e", query=""):
    return client.post(f"/games/{game}/army{query}", content, "application/octet-stream")


def units_of(response):
    assert response.status_code == 200, response.text
    return {each["name"]: each for each in response.json()["army"]["units"]}


def abilities_of(kept_unit):
    """Whether each of its abilities may bear on a charge, by name."""
    return {each["name"]: each["may_bear_on_charge"] for each in kept_unit["abilities"]}
