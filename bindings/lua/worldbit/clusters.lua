-- A world's clusters and chunks: where entities live, and which world may issue which ids.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local options = require "worldbit.options"

local C, check = native.abi, native.check

---@class worldbit.World
local World = require("worldbit.world").World
local mistakes = require "worldbit.mistakes"

---@alias worldbit.ChunkOwner "self"|"other"
local owner_of, OWNERS = options.words("an owner", { self = C.WB_OWNER_SELF, other = C.WB_OWNER_OTHER })
local STATES = { [C.WB_CLUSTER_ACTIVE] = "active", [C.WB_CLUSTER_INACTIVE] = "inactive" }

-- A surplus argument counts only if it is a registered cluster or chunk.
local function as_cluster(world, surplus)
    if surplus == nil then return nil end
    local known, state = pcall(world.cluster_state, world, surplus)
    return known and state ~= "unregistered" or nil
end

local function as_chunk(world, surplus)
    if surplus == nil then return nil end
    local known, info = pcall(world.describe_chunk, world, surplus)
    return known and info.registered or nil
end

---Registers a cluster. The second time is an error.
---@param cluster integer from 1 to 65535
function World:register_cluster(cluster, surplus)
    mistakes.another("number", surplus, "register_cluster takes one cluster: call it for each")
    check(C.wb_cluster_register(self.handle, cluster))
end

---Whether a cluster exists, and queries see it.
---@param cluster integer
---@return "active"|"inactive"|"unregistered"
function World:cluster_state(cluster)
    return STATES[native.answer(C.wb_cluster_state(self.handle, cluster))] or "unregistered"
end

---Queries skip an inactive cluster unless they ask for it.
---@param cluster integer
---@param active boolean
function World:set_cluster_active(cluster, active)
    check(C.wb_cluster_set_active(self.handle, cluster, active and 1 or 0))
end

---Destroys all entities in a cluster, unloaded ones included.
---@param cluster integer
function World:clear_cluster(cluster, surplus)
    mistakes.any(as_cluster(self, surplus), "clear_cluster takes one cluster: call it for each")
    check(C.wb_cluster_clear(self.handle, cluster))
end

---Frees the data of a cluster's entities and keeps their ids, so that a snapshot can bring them back.
---@param cluster integer
function World:unload_cluster(cluster, surplus)
    mistakes.any(as_cluster(self, surplus), "unload_cluster takes one cluster: call it for each")
    check(C.wb_cluster_unload(self.handle, cluster))
end

---Clears a cluster, frees its chunks and unregisters it.
---@param cluster integer
function World:free_cluster(cluster, surplus)
    mistakes.any(as_cluster(self, surplus), "free_cluster takes one cluster: call it for each")
    check(C.wb_cluster_free(self.handle, cluster))
end

---The registered clusters, in order.
---@return integer[]
function World:clusters()
    return abi.listing(C.WB_U32, C.wb_cluster_list, self.handle)
end

---A cluster's chunks, in order.
---@param cluster? integer default 0
---@return integer[]
function World:chunks(cluster)
    return abi.listing(C.WB_U32, C.wb_cluster_chunks, self.handle, cluster or 0)
end

---Those of a cluster's chunks that hold a loaded entity.
---@param cluster? integer default 0
---@return integer[]
function World:loaded_chunks(cluster)
    return abi.listing(C.WB_U32, C.wb_cluster_loaded_chunks, self.handle, cluster or 0)
end

local check_search = options.checker("find_free_chunk", "unused")

---The lowest unregistered chunk that this world may use, or nil. Ask for an unused one if another world will own it.
---@param given? { unused?: boolean }
---@return integer?
function World:find_free_chunk(given)
    local chunk = native.buffer(4)
    local status = C.wb_chunk_find_free(self.handle, check_search(given).unused and C.WB_FIND_UNUSED or 0, chunk)
    if status == C.WB_ERROR_FULL then return nil end
    check(status)
    return native.peek(chunk, C.WB_U32)
end

---Registers a free chunk in a cluster, for this world or another to issue its ids.
---@param chunk integer
---@param cluster? integer default 0
---@param owner? worldbit.ChunkOwner default "self"
function World:register_chunk(chunk, cluster, owner)
    check(C.wb_chunk_register(self.handle, chunk, cluster or 0, owner_of(owner, "self")))
end

local INFO = { "registered", "cluster", "owner", "first_slot", "entity_count", "loaded_count" }

---@class worldbit.ChunkInfo
---@field registered boolean
---@field cluster integer
---@field owner worldbit.ChunkOwner
---@field first_slot integer
---@field entity_count integer
---@field loaded_count integer

---Where a chunk belongs, and what it holds. It need not be registered.
---@param chunk integer
---@return worldbit.ChunkInfo
function World:describe_chunk(chunk)
    local info = abi.info("wb_chunk_info", INFO, C.wb_chunk_describe, self.handle, chunk)
    info.registered, info.owner = info.registered ~= 0, OWNERS[info.owner]
    return info
end

---Moves a chunk and its entities to another cluster. Their ids stay.
---@param chunk integer
---@param cluster integer
function World:set_chunk_cluster(chunk, cluster)
    check(C.wb_chunk_set_cluster(self.handle, chunk, cluster))
end

---Says which world issues the chunk's ids from now on.
---@param chunk integer
---@param owner worldbit.ChunkOwner
function World:set_chunk_owner(chunk, owner)
    check(C.wb_chunk_set_owner(self.handle, chunk, owner_of(owner)))
end

---Destroys all entities in a chunk, unloaded ones included.
---@param chunk integer
function World:clear_chunk(chunk, surplus)
    mistakes.any(as_chunk(self, surplus), "clear_chunk takes one chunk: call it for each")
    check(C.wb_chunk_clear(self.handle, chunk))
end

---Frees the data of a chunk's entities and keeps their ids, so that a snapshot can bring them back.
---@param chunk integer
function World:unload_chunk(chunk, surplus)
    mistakes.any(as_chunk(self, surplus), "unload_chunk takes one chunk: call it for each")
    check(C.wb_chunk_unload(self.handle, chunk))
end

---Clears and unregisters a chunk.
---@param chunk integer
function World:free_chunk(chunk, surplus)
    mistakes.any(as_chunk(self, surplus), "free_chunk takes one chunk: call it for each")
    check(C.wb_chunk_free(self.handle, chunk))
end
