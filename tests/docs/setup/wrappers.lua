-- What the Lua samples of wrappers.md take for granted: an app in which space is pressed.
local wb = require "worldbit"
local app = wb.app {}
app:resource(wb.Input):press "space"
app:update(0)
assert(app:resource(wb.Input):pressed "space")
