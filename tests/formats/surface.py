"""The public surface, as the text of surface.txt. `python -m tests.formats.surface` extends it.

An unindented line is an owner, such as a function, command or route, and the lines under it are
its members. After the colon come facts: alternatives between ` | `, and the rest between `; `.
"""

import ast
import asyncio
import inspect
import re
import sys
import types
import typing
from pathlib import Path

import typer
from fastapi import FastAPI
from pydantic import BaseModel

import itogi
from itogi.app.settings import Settings
from itogi.cli import app
from itogi.llm.tier import Price, Tier
from itogi.web import pages
from itogi.web.app import create_app
from itogi.web.guard import Access

LISTING = Path(__file__).with_name("surface.txt")
REQUIRED = "required"
VARIABLE = re.compile(r"(?:ITOGI|OPENAI|OTEL|LANGSMITH)_[A-Z_]+")
EXTEND = "Run `python -m tests.formats.surface`, and commit tests/formats/surface.txt"


def current():
    owners = [*_python(), *_commands(typer.main.get_command(app), "itogi"), *_settings()]
    owners += [*_tools(), *_routes()]
    return "".join(
        f"{owner}\n" + "".join(f"    {line}\n" for line in lines) for owner, lines in owners
    )


def compare(promised, now):
    """What was broken, and what was only added."""
    promised, now = _parsed(promised), _parsed(now)
    broken, added = [], []
    for place, facts in promised.items():
        name = " ".join(place)
        if place in now:
            lost = sorted(facts - now[place] - {REQUIRED})
            broken += [f"{name} has lost `{fact}`" for fact in lost]
        elif len(place) == 1 or place[:1] in now:
            broken.append(f"{name} is gone")
    for place, facts in now.items():
        name, known = " ".join(place), promised.get(place, set())
        if REQUIRED in facts - known and place[:1] in promised:
            broken.append(f"{name} is now required")
        elif place not in promised or facts - known:
            added.append(name)
    return broken, added


def _parsed(text):
    found = {}
    for line in text.splitlines():
        name, _, facts = line.strip().partition(": ")
        if not line.startswith(" "):
            owner = name
        place = (owner, name) if line.startswith(" ") else (owner,)
        found[place] = set(re.split(r"; | \| ", facts)) - {""}
    return found


def _line(name, *facts):
    said = "; ".join(filter(None, facts))
    return f"{name}: {said}" if said else name


def _type(hint, joint=" | "):
    """By bare names, so that a type may move between modules, and any Python writes it alike."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return _type(parts[0], joint)
    if origin is typing.Literal:
        return joint.join(map(repr, parts))
    if origin in (typing.Union, types.UnionType):
        return joint.join(_type(part, joint) for part in parts)
    if origin:
        return f"{origin.__name__}[{', '.join(_type(part, '|') for part in parts)}]"
    return {None: "None", type(None): "None", ...: "..."}.get(hint) or hint.__name__


def _models_in(hint):
    if isinstance(hint, type) and not typing.get_origin(hint) and issubclass(hint, BaseModel):
        yield hint
    for part in typing.get_args(hint):
        yield from _models_in(part)


def _fields(model):
    return [
        _line(name, _type(field.annotation), REQUIRED * field.is_required())
        for name, field in model.model_fields.items()
    ]


def _parameters(function):
    hints = typing.get_type_hints(function)
    for number, (name, one) in enumerate(inspect.signature(function).parameters.items(), 1):
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "")
        position = f"position {number}" * (one.kind <= one.POSITIONAL_OR_KEYWORD)
        default = REQUIRED if one.default is one.empty else f"default {one.default!r}"
        yield _line(stars + name, _type(hints[name]), position, "" if stars else default)
    yield _line("returns", _type(hints["return"]))


def _python():
    public = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (itogi, itogi.edits)
        for name in module.__all__
    }
    models = [one for value in public.values() for one in _models_in(value)]
    for model in models:  # it grows: a type that a public field holds is public too
        for field in model.model_fields.values():
            for one in _models_in(field.annotation):
                if one not in models:
                    models.append(one)
                    public[one.__name__] = one
    for name, value in public.items():
        if inspect.isfunction(value):
            yield f"function {name}", list(_parameters(value))
        elif inspect.ismodule(value):
            yield f"module {name}", []
        elif issubclass(value, Exception):
            bases = [f"is {one.__name__}" for one in value.__mro__[1:-2]]
            yield _line(f"error {name}", *bases), list(vars(value("cause", "remedy")))
        else:
            own = [
                one
                for one in dir(value)
                if not one.startswith(("_", "model_")) and not hasattr(BaseModel, one)
            ]
            yield f"type {name}", _fields(value) + own


def _commands(command, name):
    lines, position = [], 0
    for one in command.params:
        hint = one.type_descriptor.annotation
        facts = [_type(hint), REQUIRED * one.required]
        if one.param_type_name == "argument":
            position += 1
            lines.append(_line(one.name.upper(), *facts, f"position {position}"))
        else:
            lines += [_line(flag, *facts) for flag in (*one.opts, *one.secondary_opts)]
    yield f"command {name}", lines
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _settings():
    yield "settings", _fields(Settings)
    yield "settings of a tier", [one for one in _fields(Tier) if not one.startswith("name:")]
    yield "settings of a price", _fields(Price)
    names = {Settings.model_config["env_prefix"] + one.upper() for one in Settings.model_fields}
    for path in Path(itogi.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and VARIABLE.fullmatch(str(node.value)):
                names.add(node.value)
    yield "environment", sorted(names)


def _json_type(schema, joint=" | "):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if parts := schema.get("anyOf") or schema.get("oneOf"):
        return joint.join(_json_type(part, joint) for part in parts)
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return joint.join(map(repr, values))
    if items := schema.get("items"):
        # A long list of tools gains members, and each gain must read as an addition.
        return joint.join(f"list[{one}]" for one in _json_type(items, "\0").split("\0"))
    return schema.get("type", "any")


def _properties(schema, is_input=True):
    needed = schema.get("required", ()) if is_input else ()
    return [
        _line(name, _json_type(one), REQUIRED * (name in needed))
        for name, one in schema.get("properties", {}).items()
    ]


def _tools():
    from itogi.mcp.server import create_server

    for tool in asyncio.run(create_server(None, []).list_tools()):
        results = [f"result {one}" for one in _properties(tool.output_schema, is_input=False)]
        yield f"MCP tool {tool.name}", _properties(tool.input_schema) + results


def _routes():
    site = FastAPI()  # the pages are left out of the server's own description
    for router in pages.ROUTERS:
        site.include_router(router)
    server = create_app(None, Access(None, frozenset(), 1))
    yield f"route GET {server.openapi_url}", []
    yield from _described(server.openapi(), "route")
    yield from _described(site.openapi(), "page")


def _described(description, kind):
    schemas, bodies = description["components"]["schemas"], []
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            lines = [
                _line(
                    f"{one['in']} {one['name']}",
                    _json_type(one["schema"]),
                    REQUIRED * one["required"],
                )
                for one in route.get("parameters", ())
            ]
            body = route.get("requestBody", {})
            for media, content in body.get("content", {}).items():
                name = _json_type(content["schema"])
                if name.startswith("Body_"):  # a form, named after our function
                    lines += [f"form {one}" for one in _properties(schemas.pop(name))]
                else:
                    bodies.append(content["schema"])
                    lines.append(_line(media, name, REQUIRED * body.get("required", False)))
            for status, reply in route["responses"].items():
                if kind == "route" and status.startswith("2"):
                    schema = reply.get("content", {}).get("application/json", {}).get("schema")
                    lines.append(_line(f"reply {status}", schema and _json_type(schema)))
            yield f"{kind} {method.upper()} {path}", lines
    if kind == "route":
        inputs = set()
        for body in bodies:  # it grows, too
            for name in set(re.findall(r"/schemas/([^']+)", str(body))) - inputs:
                inputs.add(name)
                bodies.append(schemas[name])
        for name, schema in schemas.items():
            yield f"JSON {name}", _properties(schema, name in inputs)


if __name__ == "__main__":
    text = current()
    if faults := compare(LISTING.read_text("utf-8"), text)[0]:
        sys.exit("\n".join(["The listing is unchanged, as released names would break:", *faults]))
    LISTING.write_text(text, "utf-8")
