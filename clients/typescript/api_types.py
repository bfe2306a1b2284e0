"""Turns the protos, as `buf build` writes them, into the TypeScript types of their JSON."""

import json
import re

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

from t3hex.v1 import access_pb2

_AS_TEXT = {Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_INT64, Field.TYPE_UINT64}
_PUBLIC_ROLES = {access_pb2.ROLE_ANYONE, access_pb2.ROLE_PLAYER, access_pb2.ROLE_SITE}
_REQUEST = """
/** A message as it may be sent, with any field left out. */
export type Request<T> =
  T extends (infer E)[] ? Request<E>[] : T extends object ? { [K in keyof T]?: Request<T[K]> } : T;
"""
# proto3 cannot say that a message field may be absent, so the field's comment does.
_MAY_BE_ABSENT = re.compile(r"\b(Unset|Set once|Set on)\b")


def type_of(field, message):
    name = field.type_name.rpartition(".")[2]
    for entry in message.nested_type:
        if entry.name == name and entry.options.map_entry:
            return f"Record<string, {type_of(entry.field[1], entry)}>"
    if field.type_name == ".google.protobuf.Any":
        name = "unknown"
    elif field.type in _AS_TEXT or field.type_name.startswith(".google.protobuf."):
        name = "string"
    name = name or ("boolean" if field.type == Field.TYPE_BOOL else "number")
    return f"{name}[]" if field.label == Field.LABEL_REPEATED else name


def doc(comment):
    return f"/** {' '.join(comment.split()).replace('*/', '* /')} */"


def roles_of(method):
    return set(method.options.Extensions[access_pb2.allow])


def declarations(file, wanted):
    comments = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}
    for enum in (enum for enum in file.enum_type if enum.name in wanted):
        yield f"export type {enum.name} = {' | '.join(json.dumps(value.name) for value in enum.value)};"
    for m, message in enumerate(file.message_type):
        if message.name not in wanted:
            continue
        place = FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, m
        yield f"{doc(comments[place])}\nexport interface {message.name} {{"
        for f, field in enumerate(message.field):
            comment = comments[*place, DescriptorProto.FIELD_FIELD_NUMBER, f]
            absent = field.type == Field.TYPE_MESSAGE and _MAY_BE_ABSENT.search(comment)
            mark = "?" if absent or field.HasField("oneof_index") else ""
            yield f"{doc(comment)}\n{field.json_name}{mark}: {type_of(field, message)};"
        yield "}"


def short(type_name):
    return type_name.rpartition(".")[2]


def module_for(protos):
    files = [file for file in FileDescriptorSet.FromString(protos).file if file.package == "t3hex.v1"]
    messages = {message.name: message for file in files for message in file.message_type}
    methods = {
        f"{service.name}/{method.name}": method
        for file in files
        for service in file.service
        for method in service.method
        if roles_of(method) & _PUBLIC_ROLES
    }
    wanted = {short(name) for method in methods.values() for name in (method.input_type, method.output_type)}
    while (
        new := {short(field.type_name) for name in wanted & {*messages} for field in messages[name].field}
        - wanted
    ):
        wanted |= new
    lines = [_REQUEST, *(line for file in files for line in declarations(file, wanted))]
    for kind, streaming in (("Calls", False), ("Streams", True)):
        entries = [
            f'"{name}": {{ request: Request<{short(method.input_type)}>; response: {short(method.output_type)} }};'
            for name, method in methods.items()
            if method.server_streaming == streaming
        ]
        lines += [f"export interface {kind} {{", *entries, "}"]
    open_calls = {
        name: "always" if len(roles_of(method)) == 1 else "optionally"
        for name, method in methods.items()
        if access_pb2.ROLE_ANYONE in roles_of(method)
    }
    with_id = [
        name
        for name, method in methods.items()
        if any(field.name == "request_id" for field in messages[short(method.input_type)].field)
    ]
    lines += [
        "/** The calls that are made without a token. */",
        'export const OPEN_CALLS: Record<string, "always" | "optionally" | undefined> =',
        f"{json.dumps(open_calls, indent=2)};",
        f"export const WITH_REQUEST_ID = {json.dumps(with_id, indent=2)};",
    ]
    return "\n".join(lines)
