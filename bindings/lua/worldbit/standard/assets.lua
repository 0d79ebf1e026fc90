-- The plugin Assets. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Whether an asset can be used.
---@alias worldbit.AssetStatus
---| integer
---| "loading"
---| "ready" # It stays so during a reload, and after one that failed.
---| "failed"

---@class worldbit.AssetStatus.Type: worldbit.Type
---@field loading integer
---@field ready integer
---@field failed integer
plugin.AssetStatus = declare {
    name = "wb.AssetStatus", category = 8, size = 4, flags = 32, underlying = "i32",
    { "loading", 0 },
    { "ready", 1 },
    { "failed", 2 },
}

---Files under root folders, loaded once and shared by counted handles.
---@class worldbit.Assets: worldbit.Type
---Adds a folder to search, after those that are there.
---- `first`: Search it before the others, as for a mod.
---@field add_root fun(self: worldbit.Assets, folder: string, first?: boolean)
---Stops searching a folder. What was loaded stays.
---@field remove_root fun(self: worldbit.Assets, folder: string)
---How many roots there are.
---@field root_count fun(self: worldbit.Assets): (count: integer)
---The absolute path of a root, counting from 0 in the order of searching.
---@field root fun(self: worldbit.Assets, index: integer): (folder: string)
---Whether a root has a file at this path.
---- `path`: Relative to a root, with `/` between names.
---@field exists fun(self: worldbit.Assets, path: string): (answer: boolean)
---The absolute path of the file, for a library that opens files itself.
---- `path`: Relative to a root, with `/` between names.
---@field locate fun(self: worldbit.Assets, path: string): (file: string)
---Makes objects of the files with an extension, from their next load on.
---- `extension`: Such as ".png" or ".tar.gz", in any case.
---- `loader`: Gets the path and the file's bytes, and gives any object.
---@field add_loader fun(self: worldbit.Assets, extension: string, loader: (fun(path: string, data: string|integer[]): any))
---Converts the bytes of the files with an extension.
---- `extension`: Such as ".png" or ".tar.gz", in any case.
---- `loader`: Gets the path and the file's bytes, and gives other bytes.
---@field add_bytes_loader fun(self: worldbit.Assets, extension: string, loader: (fun(path: string, data: string|integer[]): string))
---Refuses the files with an extension unless they are UTF-8.
---- `extension`: Such as ".png" or ".tar.gz", in any case.
---@field add_text_loader fun(self: worldbit.Assets, extension: string)
---Leaves the files with an extension as bytes.
---- `extension`: Such as ".png" or ".tar.gz", in any case.
---@field remove_loader fun(self: worldbit.Assets, extension: string)
---Loads a file now, unless it is loaded, and takes a reference to its asset.
---- `path`: Relative to a root, with `/` between names.
---@field load fun(self: worldbit.Assets, path: string): (asset: integer)
---Takes a reference to an asset that becomes ready when a later frame begins.
---- `path`: Relative to a root, with `/` between names.
---@field load_in_background fun(self: worldbit.Assets, path: string): (asset: integer)
---The asset of a file, or 0. It takes no reference.
---- `path`: Relative to a root, with `/` between names.
---@field find fun(self: worldbit.Assets, path: string): (asset: integer)
---Takes another reference.
---@field retain fun(self: worldbit.Assets, asset: integer)
---Gives a reference back. With the last, the asset goes and its handle is stale.
---@field release fun(self: worldbit.Assets, asset: integer)
---Finishes an asset's load now, and fails if that did.
---@field wait fun(self: worldbit.Assets, asset: integer)
---Finishes every load now, and reports the first failure.
---@field wait_all fun(self: worldbit.Assets)
---Loads an asset again now. After a failure it keeps what it had.
---@field reload fun(self: worldbit.Assets, asset: integer)
---Says that a file has changed. Its asset, if any, is loaded again in the background.
---- `path`: By default, every asset.
---@field invalidate fun(self: worldbit.Assets, path?: string)
---How many loads are under way.
---@field pending fun(self: worldbit.Assets): (count: integer)
---The finished share, from 0 to 1, of the loads since none was under way.
---@field progress fun(self: worldbit.Assets): (share: number)
---Whether an asset can be used.
---@field status fun(self: worldbit.Assets, asset: integer): (status: worldbit.AssetStatus)
---How often an asset was loaded with success.
---@field version fun(self: worldbit.Assets, asset: integer): (number: integer)
---How many references an asset has.
---@field references fun(self: worldbit.Assets, asset: integer): (number: integer)
---The path by which an asset was first asked for.
---@field path_of fun(self: worldbit.Assets, asset: integer): (text: string)
---Why an asset's last load failed, or an empty text.
---@field error_of fun(self: worldbit.Assets, asset: integer): (text: string)
---An asset's bytes. In C they are valid until it is loaded again or goes.
---@field get_bytes fun(self: worldbit.Assets, asset: integer): (data: string)
---An asset's bytes as UTF-8 text, without a byte order mark.
---@field get_text fun(self: worldbit.Assets, asset: integer): (text: string)
---The object that an asset's loader made.
---@field get_object fun(self: worldbit.Assets, asset: integer): (value: any)
plugin.Assets = declare {
    name = "wb.Assets", category = 6, size = 0, flags = 32,
}

---A load has ended.
---@class worldbit.AssetEvent
---@field asset? integer
---Above 1 after a reload.
---@field version? integer
---@field path? string
---Why it failed; empty if it did not.
---@field error? string

---@class worldbit.AssetEvent.Type: worldbit.Type
---@overload fun(fields?: worldbit.AssetEvent): worldbit.AssetEvent

---@type worldbit.AssetEvent.Type
plugin.AssetEvent = declare {
    name = "wb.AssetEvent", category = 2, size = 32, flags = 32, capacity = 131072,
    { "asset", "u64", offset = 0 },
    { "version", "u64", offset = 8 },
    { "path", "string", offset = 16 },
    { "error", "string", offset = 24 },
}

---The loads in the background, and the reloads, that ended for this frame.
---@class worldbit.AssetsEvents: worldbit.Type
---@field events? worldbit.AssetEvent[]
plugin.AssetsEvents = declare {
    name = "wb.AssetsEvents", category = 6, size = 8, flags = 49,
    { "events", plugin.AssetEvent, offset = 0, list = true },
}

return plugin
