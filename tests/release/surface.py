"""Lists what "What stays" in docs/api.md promises and `buf breaking` does not check, one line for each thing."""

import importlib
import inspect
import re
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from pkgutil import iter_modules

import click

import t3hex.v1
from t3hex import Reason
from t3hex.v1 import access_pb2
from t3hex_cli.main import t3hex as command_line
from t3hex_runtime.services import SERVICES, service_named
from tests.support.games import REPOSITORY

RECORD = Path(__file__).with_name("public.txt")
PUBLIC_MODULES = (
    "t3hex",
    "t3hex.analysis",
    "t3hex.audit",
    "t3hex.client",
    "t3hex.log",
    "t3hex.records",
    "t3hex.rules",
    "t3hex.tournaments",
    "t3hex_zen",
)
_PUBLIC_ROLES = {
    access_pb2.ROLE_ANYONE,
    access_pb2.ROLE_PLAYER,
    access_pb2.ROLE_OPERATOR,
    access_pb2.ROLE_SITE,
}
_PROTOCOLS = {"__aenter__", "__aexit__"}
_SET_ON_SELF = re.compile(r"^ +self\.(\w+)(?::.*)? = ", re.MULTILINE)


def surface():
    return {
        *python_names(),
        *commands(command_line, "t3hex"),
        *settings(),
        *reasons(),
        *callers(),
        *metrics(),
    }


def python_names():
    described = set()
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"python {module.__name__}.{name}"
            yield path
            if _is_ours(value) and value not in described:
                described.add(value)
                yield from _members(value, path) if inspect.isclass(value) else _calls(value, path)


def commands(command, path):
    yield f"command {path}"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for place, argument in enumerate(arguments, 1):
        yield from _uses(argument, f"command {path} <argument {place}>")
    for option in (each for each in command.params if each not in arguments):
        for flag in (*option.opts, *option.secondary_opts):
            yield from _uses(option, f"command {path} {flag}")
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")


def settings():
    for service in map(service_named, SERVICES):
        yield from (f"setting T3HEX_{name.upper()}" for name in service.settings.model_fields)
    for file in (REPOSITORY / "shared").rglob("*.py"):
        yield from (f"setting {name}" for name in re.findall(r'"(T3HEX_[A-Z_]*[A-Z])"', file.read_text()))


def reasons():
    return (f"reason {reason} {reason.status}" for reason in Reason)


def callers():
    """Lists the methods that users may call, and as whom. Calls between services are free to change."""
    for module in (each.name for each in iter_modules(t3hex.v1.__path__) if each.name.endswith("_pb2")):
        for service in importlib.import_module(f"t3hex.v1.{module}").DESCRIPTOR.services_by_name.values():
            for method in service.methods:
                for role in _PUBLIC_ROLES.intersection(method.GetOptions().Extensions[access_pb2.allow]):
                    yield f"method /{service.full_name}/{method.name} {access_pb2.Role.Name(role)}"


def metrics():
    """Lists the metrics that the shipped alerts and dashboard use, since operators copy them."""
    for file in (REPOSITORY / "deploy" / "monitoring").iterdir():
        yield from (f"metric {name}" for name in re.findall(r"t3hex_\w+", file.read_text()))


def _members(kind, path):
    if issubclass(kind, Enum):
        yield from (f"{path}.{member.name} = {member.value!r}" for member in kind)
    elif hasattr(kind, "_fields") or _is_ours(kind.__init__):
        yield from _calls(kind, path)
    names = {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for base in filter(_is_ours, kind.__mro__):
        names |= {*vars(base), *inspect.get_annotations(base), *_SET_ON_SELF.findall(inspect.getsource(base))}
    for name in names - set(getattr(kind, "__members__", ())):
        member = getattr(kind, name, None)
        if name.startswith("_") and name not in _PROTOCOLS:
            continue
        yield from _calls(member, f"{path}.{name}") if callable(member) else [f"{path}.{name}"]
        if getattr(member, "fset", None):
            yield f"{path}.{name} can be set"


def _calls(function, path):
    """The required parameters share a line, so adding one breaks it. Each optional one has its own line."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    marks = {inspect.Parameter.VAR_POSITIONAL: "*{}", inspect.Parameter.KEYWORD_ONLY: "{}="}
    spelt = {each: marks.get(each.kind, "{}").format(each.name) for each in parameters}
    prefix = path.replace("python ", "python async ") if inspect.iscoroutinefunction(function) else path
    yield f"{prefix}({', '.join(spelt[each] for each in parameters if each.default is each.empty)})"
    for place, each in enumerate(parameters, 1):
        if each.default is not each.empty:
            where = "" if each.kind is each.KEYWORD_ONLY else f", in place {place}"
            yield f"{prefix}({each.name}={each.default!r}{where})"


def _uses(parameter, path):
    yield f"{path} VALUE" if isinstance(parameter, click.Option) and not parameter.is_flag else path
    yield from (f"{path} {choice}" for choice in getattr(parameter.type, "choices", ()))
    if parameter.multiple or parameter.nargs == -1:
        yield f"{path} may be repeated"
    if not parameter.required and not getattr(parameter, "is_flag", False):
        has_default = isinstance(parameter.default, str | int | float) and parameter.default != ""
        yield f"{path} may be left out" + f", for {parameter.default}" * has_default


def _is_ours(value):
    named = inspect.isclass(value) or inspect.isfunction(value)
    return named and value.__module__.startswith("t3hex")


def recorded():
    return set(RECORD.read_text().splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded() | surface())))
