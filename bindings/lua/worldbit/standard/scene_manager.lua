-- The plugin SceneManager. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Whether a scene is loaded, and awake.
---@alias worldbit.SceneStatus
---| integer
---| "unloaded"
---| "awake"
---| "asleep"

---@class worldbit.SceneStatus.Type: worldbit.Type
---@field unloaded integer
---@field awake integer
---@field asleep integer
plugin.SceneStatus = declare {
    name = "wb.SceneStatus", category = 8, size = 4, flags = 32, underlying = "i32",
    { "unloaded", 0 },
    { "awake", 1 },
    { "asleep", 2 },
}

---A loaded scene.
---@class worldbit.SceneInfo
---@field name? string
---The name with the options that it was loaded with.
---@field url? string
---@field cluster? integer
---@field active? boolean
---@field asleep? boolean

---@class worldbit.SceneInfo.Type: worldbit.Type
---@overload fun(fields?: worldbit.SceneInfo): worldbit.SceneInfo

---@type worldbit.SceneInfo.Type
plugin.SceneInfo = declare {
    name = "wb.SceneInfo", category = 7, size = 32, flags = 32,
    { "name", "string", offset = 0 },
    { "url", "string", offset = 8 },
    { "cluster", "u32", offset = 16 },
    { "active", "bool", offset = 20 },
    { "asleep", "bool", offset = 24 },
}

---Loads the app's levels into its world as scenes. A change that is asked for during a frame happens when the next
---begins.
---@class worldbit.SceneManager: worldbit.Type
---Adds a level from a snapshot's bytes. Every level of the app is a scene.
---@field add_snapshot fun(self: worldbit.SceneManager, name: string, data: string|integer[])
---Adds a level from a snapshot file, which is read at each load.
---- `path`: Under a root of Assets.
---@field add_file fun(self: worldbit.SceneManager, name: string, path: string)
---Builds a scene anew as the active one, and unloads all others.
---- `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
---@field load fun(self: worldbit.SceneManager, scene: string)
---Loads a scene beside the others, or wakes it.
---- `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
---@field load_additive fun(self: worldbit.SceneManager, scene: string)
---Loads or wakes a scene in place of the active one. Other scenes stay.
---- `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
---- `keep`: Put the scene that was active to sleep, and do not unload it.
---@field switch_to fun(self: worldbit.SceneManager, scene: string, keep?: boolean)
---Builds a loaded scene anew.
---- `scene`: By default, the active one.
---@field reload fun(self: worldbit.SceneManager, scene?: string)
---Destroys a scene's entities, if it is loaded.
---- `scene`: By default, the active one.
---@field unload fun(self: worldbit.SceneManager, scene?: string)
---Hides a scene's entities from queries, and keeps them as they are.
---- `scene`: By default, the active one.
---@field sleep fun(self: worldbit.SceneManager, scene?: string)
---Ends a scene's sleep.
---- `scene`: By default, the active one.
---@field wake fun(self: worldbit.SceneManager, scene?: string)
---Makes a loaded scene the active one.
---@field set_active fun(self: worldbit.SceneManager, scene: string)
---Travels to a new world, whose one scene is this.
---- `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
---- `seamless`: Read its snapshot on another thread, while frames go on.
---@field travel fun(self: worldbit.SceneManager, scene: string, seamless?: boolean)
---Whether a scene is loaded, and awake.
---@field status fun(self: worldbit.SceneManager, scene: string): (status: worldbit.SceneStatus)
---The name of the active scene, or an empty text.
---@field active fun(self: worldbit.SceneManager): (scene: string)
---The loaded scenes, oldest first.
---@field loaded fun(self: worldbit.SceneManager): (scenes: worldbit.SceneInfo[])
---How many requests wait for the next frame.
---@field pending fun(self: worldbit.SceneManager): (count: integer)
---The cluster of a loaded scene. What is spawned in it belongs to the scene.
---- `scene`: By default, the active one.
---@field cluster fun(self: worldbit.SceneManager, scene?: string): (cluster: integer)
---The name of an entity's scene, or an empty text.
---@field scene_of fun(self: worldbit.SceneManager, entity: worldbit.Entity): (scene: string)
---Creates an entity in a scene.
---- `scene`: By default, the active one.
---@field spawn fun(self: worldbit.SceneManager, components: any, scene?: string): (entity: worldbit.Entity?)
plugin.SceneManager = declare {
    name = "wb.SceneManager", category = 6, size = 0, flags = 32,
}

---What can happen to a scene.
---@alias worldbit.SceneChange
---| integer
---| "loaded"
---| "unloaded"
---| "slept"
---| "woke"
---| "activated" # It became the active scene.
---| "failed" # A request that had waited, or a travel, changed nothing.

---@class worldbit.SceneChange.Type: worldbit.Type
---@field loaded integer
---@field unloaded integer
---@field slept integer
---@field woke integer
---@field activated integer
---@field failed integer
plugin.SceneChange = declare {
    name = "wb.SceneChange", category = 8, size = 4, flags = 32, underlying = "i32",
    { "loaded", 0 },
    { "unloaded", 1 },
    { "slept", 2 },
    { "woke", 3 },
    { "activated", 4 },
    { "failed", 5 },
}

---Something happened to a scene.
---@class worldbit.SceneEvent
---@field change? worldbit.SceneChange
---@field scene? string
---Why it failed.
---@field message? string

---@class worldbit.SceneEvent.Type: worldbit.Type
---@overload fun(fields?: worldbit.SceneEvent): worldbit.SceneEvent

---@type worldbit.SceneEvent.Type
plugin.SceneEvent = declare {
    name = "wb.SceneEvent", category = 2, size = 24, flags = 32, capacity = 131072,
    { "change", plugin.SceneChange, offset = 0 },
    { "scene", "string", offset = 8 },
    { "message", "string", offset = 16 },
}

---What happened to scenes for this frame.
---@class worldbit.SceneManagerEvents: worldbit.Type
---@field events? worldbit.SceneEvent[]
plugin.SceneManagerEvents = declare {
    name = "wb.SceneManagerEvents", category = 6, size = 8, flags = 49,
    { "events", plugin.SceneEvent, offset = 0, list = true },
}

return plugin
