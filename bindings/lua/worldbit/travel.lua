-- An app's levels, and its travel from one world to the next.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local apps = require "worldbit.app"
local fail = require("worldbit.errors").fail
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local streams = require "worldbit.streams"
local worlds = require "worldbit.world"

local C, check, answer = native.abi, native.check, native.answer

---@class worldbit.App
---@field url? worldbit.Url of the last travel that arrived
---@field remote_url? worldbit.Url of the last one that arrived at a remote host
---@field pending_url? worldbit.Url of the travel that is requested or under way
---@field travel_state "idle"|"requested"|"loading"
local App = apps.App

for name, which in pairs { url = C.WB_URL_LAST, remote_url = C.WB_URL_LAST_REMOTE, pending_url = C.WB_URL_PENDING } do
    apps.getters[name] = function(app)
        return apps.url(answer(C.wb_app_url(app.handle, which)))
    end
end

local STATES = { [C.WB_TRAVEL_IDLE] = "idle", [C.WB_TRAVEL_REQUESTED] = "requested", [C.WB_TRAVEL_LOADING] = "loading" }

function apps.getters.travel_state(app)
    return STATES[apps.info(app, "travel")]
end

---@alias worldbit.LevelBuilder fun(world: worldbit.World, url: worldbit.Url, app: worldbit.App)

local check_level = options.checker("a level", "path bytes build")

---Adds a level, in place of any with that name: a snapshot's path, a function that fills the new world, or a table with
---a snapshot's `path` or `bytes` and a `build` to run after it.
---@param name string
---@param level string|worldbit.LevelBuilder|{ path?: string, bytes?: string, build?: worldbit.LevelBuilder }
function App:add_level(name, level)
    level = check_level(
        type(level) == "string" and { path = level } or type(level) == "function" and { build = level } or level
    )
    if level.path ~= nil then streams.check_path(level.path, "add_level", "give those as { bytes = ... }") end
    if level.bytes ~= nil and type(level.bytes) ~= "string" then
        fail("ARGUMENT", "a level's bytes must be a string")
    end
    local build = options.optional_callable(level.build, "a level's build")
    local members = { name = name, path = level.path, data = level.bytes, size = level.bytes and #level.bytes }
    members.build = build and native.callbacks.level
    local function run(app, world, url)
        build(worlds.borrow(world), apps.url(url), apps.borrow(app))
    end
    abi.hand_over(self._owner, { level = run }, function(user)
        return C.wb_level_add(self.handle, abi.owned("wb_level_desc", members, user))
    end)
end

---Removes a level. The current world stays.
---@param name string
function App:remove_level(name, surplus)
    mistakes.name(surplus, "remove_level takes one name: call it for each")
    check(C.wb_level_remove(self.handle, name))
end

---The names of the levels.
---@return string[]
function App:levels()
    return abi.texts(abi.listing(native.POINTER, C.wb_level_list, self.handle))
end

---@class worldbit.TravelOptions
---@field mode? "absolute"|"partial"|"relative" what the URL takes over from the last one: nothing, the options, or all
---@field seamless? boolean load in the background while frames go on
---@field transition? string the level to play in meanwhile; it makes the travel seamless
---@field carry? worldbit.Entity[] these go along, with their children, under new ids

local check_travel = options.checker("a travel", "mode seamless transition carry")
local mode_of = options.words("a mode of travel", {
    absolute = C.WB_TRAVEL_ABSOLUTE,
    partial = C.WB_TRAVEL_PARTIAL,
    relative = C.WB_TRAVEL_RELATIVE,
})

---Requests a travel, such as to "arena?mode=ctf#north". It happens when the next frame begins.
---@param url string
---@param given? worldbit.TravelOptions
function App:travel(url, given)
    given = check_travel(given)
    local members = { url = url, mode = mode_of(given.mode, "absolute"), transition = given.transition }
    members.flags = (given.seamless or given.transition) and C.WB_TRAVEL_SEAMLESS or 0
    if given.carry then
        members.carry, members.carry_count = native.pack(C.WB_ENTITY, given.carry)
    end
    check(C.wb_travel(self.handle, abi.struct("wb_travel_desc", members)))
end

---Requests a travel to the last remote URL.
function App:reconnect()
    check(C.wb_travel_reconnect(self.handle))
end

---Blocks until the level that is loading, if any, is ready.
function App:wait_for_travel()
    check(C.wb_travel_wait(self.handle))
end

---The id in the current world of an entity that the last travel carried.
---@param original worldbit.Entity
---@return worldbit.Entity?
function App:carried(original)
    local entity = answer(C.wb_travel_carried(self.handle, original))
    return entity ~= 0 and entity or nil
end
