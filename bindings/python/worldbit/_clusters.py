"""The part of `World` that says where entities live, and which world may issue which ids."""

import enum
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np

from . import _abi, _native
from ._abi import Struct
from ._errors import ArgumentError
from ._registry import Registry

CHUNK_SLOTS: int = _native.WB_CHUNK_SLOTS


class ChunkOwner(enum.IntEnum):
    """Who issues a chunk's ids. In a chunk of another's, entities are created only at given ids."""

    SELF = _native.WB_OWNER_SELF
    OTHER = _native.WB_OWNER_OTHER


class ClusterState(enum.IntEnum):
    """Whether a cluster exists, and queries see it."""

    UNREGISTERED = _native.WB_CLUSTER_UNREGISTERED
    ACTIVE = _native.WB_CLUSTER_ACTIVE
    INACTIVE = _native.WB_CLUSTER_INACTIVE


@dataclass(frozen=True)
class ChunkInfo:
    """Where a chunk belongs, and what it holds."""

    registered: bool
    cluster: int
    owner: ChunkOwner
    first_slot: int
    entity_count: int
    """Loaded and unloaded."""
    loaded_count: int


def _owner(owner: ChunkOwner | str) -> object:
    if isinstance(owner, str):
        if owner.upper() not in ChunkOwner.__members__:
            raise ArgumentError(f"a chunk's owner is 'self' or 'other', not {owner!r}")
        return ChunkOwner[owner.upper()]
    return owner


class Clusters(Registry):
    """A chunk is 4096 consecutive slots, and belongs to one cluster. Cluster 0 always exists."""

    def _list(self, function: Any, *args: object) -> list[int]:
        numbers: list[int] = _abi.listing(self._call, np.uint32, function, self._handle, *args).tolist()
        return numbers

    def register_cluster(self, cluster: SupportsIndex) -> None:
        """Registers a cluster, 1 to 65535. The second time is an `ExistsError`."""
        self._call(_native.wb_cluster_register, self._handle, cluster)

    def cluster_state(self, cluster: SupportsIndex) -> ClusterState:
        """Whether the cluster is active, inactive or not registered."""
        return ClusterState(self._ask(_native.wb_cluster_state, self._handle, cluster))

    def set_cluster_active(self, cluster: SupportsIndex, active: bool) -> None:
        """Queries skip an inactive cluster unless they ask for it. Observers and calls by id are not affected."""
        self._call(_native.wb_cluster_set_active, self._handle, cluster, bool(active))

    def free_cluster(self, cluster: SupportsIndex) -> None:
        """Clears the cluster, frees its chunks and unregisters it."""
        self._forget_views()
        self._call(_native.wb_cluster_free, self._handle, cluster)

    def clusters(self) -> list[int]:
        """The registered clusters, in order."""
        return self._list(_native.wb_cluster_list)

    def chunks(self, cluster: SupportsIndex = 0) -> list[int]:
        """The cluster's chunks, in order."""
        return self._list(_native.wb_cluster_chunks, cluster)

    def loaded_chunks(self, cluster: SupportsIndex = 0) -> list[int]:
        """Those of the cluster's chunks that hold a loaded entity."""
        return self._list(_native.wb_cluster_loaded_chunks, cluster)

    def find_free_chunk(self, *, unused: bool = False) -> int:
        """The lowest unregistered chunk. Ask for an `unused` one, which never held an entity, to give it away."""
        flags = _native.WB_FIND_UNUSED if unused else 0
        return _abi.result(self._call, _native.wb_chunk_find_free, self._handle, flags, code="I")

    def register_chunk(
        self, chunk: SupportsIndex, cluster: SupportsIndex = 0, owner: ChunkOwner | str = ChunkOwner.SELF
    ) -> None:
        """Registers a free chunk in a cluster, for this world or another to issue its ids."""
        self._call(_native.wb_chunk_register, self._handle, chunk, cluster, _owner(owner))

    def describe_chunk(self, chunk: SupportsIndex) -> ChunkInfo:
        """The chunk need not be registered."""
        info = Struct("wb_chunk_info")
        self._call(_native.wb_chunk_describe, self._handle, chunk, info.memory)
        return ChunkInfo(
            bool(info.registered),
            info.cluster,
            ChunkOwner(info.owner),
            info.first_slot,
            info.entity_count,
            info.loaded_count,
        )

    def set_chunk_cluster(self, chunk: SupportsIndex, cluster: SupportsIndex) -> None:
        """Moves a chunk and its entities to another cluster. Ids and links stay valid."""
        self._call(_native.wb_chunk_set_cluster, self._handle, chunk, cluster)

    def set_chunk_owner(self, chunk: SupportsIndex, owner: ChunkOwner | str) -> None:
        """Says which world issues the chunk's ids from now on."""
        self._call(_native.wb_chunk_set_owner, self._handle, chunk, _owner(owner))

    def free_chunk(self, chunk: SupportsIndex) -> None:
        """Clears and unregisters the chunk. Its old ids stay dead when it is used again."""
        self._forget_views()
        self._call(_native.wb_chunk_free, self._handle, chunk)

    def clear(self, *, cluster: SupportsIndex | None = None, chunk: SupportsIndex | None = None) -> None:
        """Destroys all entities in a cluster or a chunk, unloaded ones included; or else every loaded entity."""
        if cluster is not None and chunk is not None:
            raise ArgumentError("clear takes a cluster or a chunk, not both")
        self._forget_views()
        if cluster is not None:
            self._call(_native.wb_cluster_clear, self._handle, cluster)
        elif chunk is not None:
            self._call(_native.wb_chunk_clear, self._handle, chunk)
        else:
            self._call(_native.wb_world_clear, self._handle)

    def unload(
        self,
        entity: SupportsIndex | None = None,
        *,
        cluster: SupportsIndex | None = None,
        chunk: SupportsIndex | None = None,
    ) -> None:
        """Frees the data of an entity, a cluster or a chunk. Ids stay reserved, so a snapshot can bring it back."""
        scopes = ((entity, _native.wb_unload), (cluster, _native.wb_cluster_unload), (chunk, _native.wb_chunk_unload))
        given = [scope for scope in scopes if scope[0] is not None]
        if len(given) != 1:
            raise ArgumentError("unload takes one of an entity, cluster= and chunk=")
        if entity is None:
            self._forget_views()
        self._call(given[0][1], self._handle, given[0][0])
