"""What a snapshot file holds, as plain data that JSON can carry."""

import enum
import json
import math
from typing import Any

import numpy as np

from .._abi import Ids
from .._entities import EntityStatus
from .._fields import FieldType, Repeat, Scalar
from .._schema import Category, schema_of
from .._snapshot import Snapshot
from .._world import World


class Contents:
    """A snapshot of any scope, loaded into a world of its own with the types that it describes."""

    def __init__(self, path: str) -> None:
        with Snapshot(path) as snapshot:
            self.info = snapshot.info
            self.types = snapshot.types
            self.world = World.open(snapshot)

    def entities(self) -> Ids:
        """The loaded ones, in slot order."""
        return self.world.query(include_disabled=True, include_abstract=True, include_inactive=True).entities()

    def entity(self, entity: int) -> dict[str, Any]:
        place = self.world.describe_entity(entity)
        described = {"id": entity, "kind": schema_of(place.kind).name, "cluster": place.cluster}
        if self.world.status(entity) is EntityStatus.UNLOADED:
            return described | {"unloaded": True}
        parts: dict[str, Any] = {"components": {}, "tags": [], "links": {}, "disabled": []}
        for name, cls in sorted((schema_of(cls).name, cls) for cls in self.world.types_of(entity)):
            category = schema_of(cls).category
            if category is Category.RELATION:
                parts["links"][name] = self.world.targets(entity, cls)
                continue
            if category is Category.TAG:
                parts["tags"].append(name)
            else:
                parts["components"][name] = plain(cls, self.world.get(entity, cls))
            if not self.world.is_enabled(entity, cls):
                parts["disabled"].append(name)
        return described | {key: part for key, part in parts.items() if part}

    def resources(self) -> dict[str, Any]:
        stored = (name for name, each in self.types.items() if each.info.category is Category.RESOURCE and each.count)
        return {name: plain(self.world.find_type(name), self.world.resource(name)) for name in stored}


def plain(of: FieldType, value: Any) -> Any:
    """A value with its fields under their stored names. JSON has no NaN or infinity, so those become text."""
    if isinstance(of, Repeat):
        return [plain(of.item, item) for item in value]
    if not isinstance(of, Scalar):
        schema = schema_of(of)
        if schema.underlying:
            return value.name if isinstance(value, enum.Enum) else value
        return {field.name: plain(field.type, getattr(value, field.attribute)) for field in schema.fields}
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return float(str(np.float32(value))) if of.name == "f32" else value


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent)
