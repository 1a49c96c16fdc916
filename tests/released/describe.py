"""Describe signatures, commands and JSON Schemas in the terms of `promises.py`."""

import inspect
import json
import typing

import msgspec
from released.promises import REQUIRED


def default(value):
    """None, False and an empty list all mean that nothing was asked for. An object's fields have their own defaults."""
    if value is None or value is False or value in ((), []) or isinstance(value, dict) or repr(value) == "<factory>":
        return "optional"
    return f"default {json.dumps(value, default=repr)}"


def parameters(function):
    """Each parameter by name, with the keys behind `**kwargs` spelled out."""
    names = {}
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(given, 1):
        if each.kind is each.VAR_KEYWORD:
            names |= _keywords(function, each.annotation)
        elif each.kind is each.VAR_POSITIONAL:
            names["*"] = set()
        else:
            names[each.name] = {REQUIRED if each.default is each.empty else default(each.default)}
            if each.kind is not each.KEYWORD_ONLY:
                names[each.name].add(f"position {position}")
            if each.kind is not each.POSITIONAL_ONLY:
                names[each.name].add("keyword")
    return names


def _keywords(function, annotation):
    if isinstance(annotation, str):
        annotation = eval(annotation, inspect.unwrap(function).__globals__)
    if typing.get_origin(annotation) is not typing.Unpack:
        return {"**": set()}
    (keys,) = typing.get_args(annotation)
    return {key: {"keyword", REQUIRED if key in keys.__required_keys__ else "optional"} for key in keys.__annotations__}


def members(name, kind, built_by_callers=True):
    """A class: its attributes, how it is built, and how each method is called."""
    surface = {name: {f"is a {base.__name__}": set() for base in kind.__mro__[1:] if issubclass(base, Exception)}}
    if issubclass(kind, msgspec.Struct | tuple):
        fields = parameters(kind)
        if not built_by_callers:
            fields = {key: {t for t in traits if t.startswith("position")} for key, traits in fields.items()}
        surface[name] |= fields
    else:
        declared = [key for base in kind.__mro__ for key in inspect.get_annotations(base)]
        inherited = dir(Exception) if issubclass(kind, Exception) else ()
        surface[name] |= {key: set() for key in [*declared, *dir(kind)] if key[0] != "_" and key not in inherited}
        if inspect.isfunction(kind.__init__) and typing.Protocol not in kind.__bases__:
            surface[f"{name}()"] = parameters(kind.__init__)
    for key, method in inspect.getmembers(kind, lambda each: inspect.isfunction(each) or inspect.ismethod(each)):
        if key[0] != "_":
            surface[f"{name}.{key}()"] = parameters(method)
            if not inspect.isfunction(inspect.getattr_static(kind, key)):
                surface[name][key] = {"needs no instance"}
    return surface


def command(found, path):
    """A command of the Click tree, and those below it. An argument is known by its position alone."""
    context = found.context_class(found, **found.context_settings)
    names, position = {}, 0
    for each in found.get_params(context):
        traits = {REQUIRED if each.required else default(each.default)}
        if getattr(each, "is_flag", False):
            traits.add("switch")
        elif choices := getattr(each.type, "choices", None):
            traits |= {f"={json.dumps(choice)}" for choice in choices}
        else:
            traits.add(f"takes {'string' if each.type.name in ('text', 'str') else each.type.name}")
        if each.multiple or each.nargs != 1:
            traits.add("many")
        if each.envvar:
            traits.add(f"from ${each.envvar}")
        if each.param_type_name == "argument":
            position += 1
            names[f"argument {position}"] = traits
        else:
            names |= {flag: set(traits) for flag in [*each.opts, *each.secondary_opts]}
    surface = {path: names}
    if hasattr(found, "list_commands"):
        # The manual's two short forms are not listed by --help.
        for name in [*found.list_commands(context), "cite", "accept"]:
            if below := found.get_command(context, name):
                surface |= command(below, f"{path} {name}")
    return surface


def fields(name, schema, sent):
    """Each object of a JSON Schema by its path, whatever its definition is called.

    What callers send (`sent`) may take more types. What they read must keep its type, and stay if it was always there.
    """
    surface, enclosing = {}, []

    def branches(node):
        if "$ref" in node:
            return branches(schema["$defs"][node["$ref"].rpartition("/")[2]])
        options = node.get("anyOf") or node.get("oneOf")
        return [branch for option in options for branch in branches(option)] if options else [node]

    def walk(node, path):
        """The types and listed values that a node can have."""
        types, values = set(), set()
        options = branches(node)
        for each in options:
            if listed := each.get("enum", [each["const"]] if "const" in each else []):
                values |= {f"={json.dumps(value)}" for value in listed}
            elif "properties" in each:
                tagged = sum("properties" in other for other in options) > 1
                record(each, f"{path}<{each['properties']['type']['enum'][0]}>" if tagged else path)
                types.add("object")
            elif inner := contents(each):
                types.add(each["type"])
                for mark, child in inner.items():
                    child_types, child_values = walk(child, path + mark)
                    types |= {f"{mark}{kind}" for kind in child_types}
                    values |= child_values
            else:
                kind = each.get("type", "anything")
                types |= {kind} if isinstance(kind, str) else set(kind)
        return types, values

    def contents(node):
        inner = {f"[{at}]": child for at, child in enumerate(node.get("prefixItems", ()))}
        inner |= {"[]": node.get("items"), "{}": node.get("additionalProperties")}
        return {mark: child for mark, child in inner.items() if isinstance(child, dict)}

    def record(node, path):
        if any(node is outer for outer in enclosing):
            return
        enclosing.append(node)
        names = surface[path] = {}
        for key, child in node["properties"].items():
            types, traits = walk(child, f"{path}.{key}")
            needed = key in node.get("required", ())
            if sent:
                traits |= {f"takes {kind}" for kind in types} | {REQUIRED if needed else default(child.get("default"))}
            else:
                traits |= {"is " + (", ".join(sorted(types)) or "listed"), *["always"] * needed}
            names[key] = traits
        enclosing.pop()

    walk(schema, name)
    return surface
