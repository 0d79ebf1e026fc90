-- Reports: what a load, a redefinition or a transfer did.
local native = require "worldbit.native"
local abi = require "worldbit.abi"

local C = native.abi

local reports = {}

---What a load, a redefinition or a transfer did.
---@class worldbit.Report
---@field dropped string[] stored types and fields that have no place in the world
---@field defaulted string[] fields that were not stored
---@field adopted string[] types that were registered from the snapshot
---@field loaded_count integer
---@field destroyed_count integer entities left out because they were destroyed since the save
---@field ids table<worldbit.Entity, worldbit.Entity> old ids to new

local NOTES = { [C.WB_NOTE_DROPPED] = "dropped", [C.WB_NOTE_DEFAULTED] = "defaulted", [C.WB_NOTE_ADOPTED] = "adopted" }
local REPORT = { "note_count", "notes", "loaded_count", "destroyed_count", "id_count", "old_ids", "new_ids" }

local function read_report(handle)
    local info = abi.info("wb_report_info", REPORT, C.wb_report_describe, handle)
    local report = { dropped = {}, defaulted = {}, adopted = {}, ids = {} }
    report.loaded_count, report.destroyed_count = info.loaded_count, info.destroyed_count
    for _, note in abi.items("wb_note", info.notes, info.note_count) do
        table.insert(report[NOTES[note.what]] or {}, note.name)
    end
    local new_ids = native.unpack(info.new_ids, C.WB_ENTITY, info.id_count)
    for i, old_id in ipairs(native.unpack(info.old_ids, C.WB_ENTITY, info.id_count)) do
        report.ids[old_id] = new_ids[i]
    end
    return report
end

---Runs `call(out)`, which raises its own errors, and returns the report that it made.
---@return worldbit.Report
function reports.of(call)
    local out = native.buffer(8)
    return abi.finally(function()
        call(out)
        return read_report(native.peek(out, C.WB_U64))
    end, function()
        C.wb_report_destroy(native.peek(out, C.WB_U64))
    end)
end

return reports
