-- The plugin Physics. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---What moves a body.
---@alias worldbit.physics.BodyKind
---| integer
---| "dynamic" # Moved by gravity, forces, contacts and joints.
---| "kinematic" # Moved by its velocity alone. It pushes dynamic bodies.
---| "static" # Never moved by the simulation.

---@class worldbit.physics.BodyKind.Type: worldbit.Type
---@field dynamic integer
---@field kinematic integer
---@field static integer
plugin.BodyKind = declare {
    name = "wb.BodyKind", category = 8, size = 4, flags = 32, underlying = "i32",
    { "dynamic", 0 },
    { "kinematic", 1 },
    { "static", 2 },
}

---The outline of a shape.
---@alias worldbit.physics.ShapeKind
---| integer
---| "box" # A rectangle of `size`, with corners rounded by `radius`.
---| "circle" # A disc of `radius`.
---| "segment" # The line between two `points`, thickened by `radius` into a capsule.
---| "polygon" # A convex polygon of 3 to 64 `points`, grown by `radius`.

---@class worldbit.physics.ShapeKind.Type: worldbit.Type
---@field box integer
---@field circle integer
---@field segment integer
---@field polygon integer
plugin.ShapeKind = declare {
    name = "wb.ShapeKind", category = 8, size = 4, flags = 32, underlying = "i32",
    { "box", 0 },
    { "circle", 1 },
    { "segment", 2 },
    { "polygon", 3 },
}

---What a joint does, and which of its fields count.
---@alias worldbit.physics.JointKind
---| integer
---| "pivot" # A hinge: keeps the anchors together.
---| "pin" # A rod: keeps the anchors `length` apart.
---| "slide" # A rope: keeps the anchors between `min` and `max` apart.
---| "groove" # Keeps `anchor_a` on the line from `anchor_b` to `groove_end`.
---| "spring" # Pulls the anchors to `length` apart, with `stiffness` and `damping`.
---| "rotary_spring" # Turns `a` to `angle` from `b`, with `stiffness` and `damping`.
---| "rotary_limit" # Keeps the angle of `a` from `b` between `min` and `max`.
---| "ratchet" # Lets `a` turn one way from `b`, with a tooth every `pitch` from `angle`.
---| "gear" # Keeps the angle of `a` at `ratio` times that of `b`, plus `angle`.
---| "motor" # Turns `a` at `rate` from `b`.

---@class worldbit.physics.JointKind.Type: worldbit.Type
---@field pivot integer
---@field pin integer
---@field slide integer
---@field groove integer
---@field spring integer
---@field rotary_spring integer
---@field rotary_limit integer
---@field ratchet integer
---@field gear integer
---@field motor integer
plugin.JointKind = declare {
    name = "wb.JointKind", category = 8, size = 4, flags = 32, underlying = "i32",
    { "pivot", 0 },
    { "pin", 1 },
    { "slide", 2 },
    { "groove", 3 },
    { "spring", 4 },
    { "rotary_spring", 5 },
    { "rotary_limit", 6 },
    { "ratchet", 7 },
    { "gear", 8 },
    { "motor", 9 },
}

---What happened to a contact.
---@alias worldbit.physics.ContactPhase
---| integer
---| "begin" # The shapes have come to touch.
---| "end" # They have parted, or one has left the simulation.

---@class worldbit.physics.ContactPhase.Type: worldbit.Type
---@field begin integer
---@field ["end"] integer
plugin.ContactPhase = declare {
    name = "wb.ContactPhase", category = 8, size = 4, flags = 32, underlying = "i32",
    { "begin", 0 },
    { "end", 1 },
}

---A rigid body, which moves its entity's LocalTransform.
---@class worldbit.physics.Body
---@field kind? worldbit.physics.BodyKind
---Spread evenly over its solid shapes. Default: 1.
---@field mass? number
---Of inertia. 0 takes it from the mass and the shapes.
---@field moment? number
---Of its centre of mass, in the world.
---@field velocity? number[]
---In radians per second, from x towards y.
---@field angular_velocity? number
---Acts during the next fixed step, which clears it.
---@field force? number[]
---Acts during the next fixed step, which clears it.
---@field torque? number
---The rate per second at which it loses velocity.
---@field damping? number
---The rate per second at which it loses angular velocity.
---@field angular_damping? number
---Multiplies gravity. Default: 1.
---@field gravity_scale? number
---It never turns.
---@field fixed_rotation? boolean

---@class worldbit.physics.Body.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.Body): worldbit.physics.Body

---@type worldbit.physics.Body.Type
plugin.Body = declare {
    name = "wb.Body", category = 0, size = 52, flags = 34,
    default = "\000\000\000\000\000\000\128\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063",
    { "kind", plugin.BodyKind, offset = 0 },
    { "mass", "f32", offset = 4 },
    { "moment", "f32", offset = 8 },
    { "velocity", "f32", offset = 12, count = 2 },
    { "angular_velocity", "f32", offset = 20 },
    { "force", "f32", offset = 24, count = 2 },
    { "torque", "f32", offset = 32 },
    { "damping", "f32", offset = 36 },
    { "angular_damping", "f32", offset = 40 },
    { "gravity_scale", "f32", offset = 44 },
    { "fixed_rotation", "bool", offset = 48 },
}

---A shape of the Body on its entity or its nearest ancestor. Without one it is static.
---@class worldbit.physics.Shape
---@field kind? worldbit.physics.ShapeKind
---A box's width and height. Default: { 1, 1 }.
---@field size? number[]
---A circle's radius, or the rounding of another kind.
---@field radius? number
---Moves it away from its entity's origin.
---@field offset? number[]
---x, y, x, y and so on: a segment's ends, or a polygon's corners in either direction.
---@field points? number[]
---A contact has the geometric mean of its shapes'. Default: 0.6.
---@field friction? number
---0 does not bounce, and 1 loses no speed. A contact has the greater of its shapes'.
---@field elasticity? number
---Makes it a conveyor belt. It turns with the shape.
---@field surface_velocity? number[]
---If not zero, only the side that faces this way is solid. It turns with the shape.
---@field one_way? number[]
---The bits that it is. Default: 1.
---@field category? integer
---Two shapes touch only if the mask of each has a bit of the other's category. Default: 4294967295.
---@field mask? integer
---Shapes of one group other than 0 never touch.
---@field group? integer
---It reports contacts, and stops nothing.
---@field sensor? boolean

---@class worldbit.physics.Shape.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.Shape): worldbit.physics.Shape

---@type worldbit.physics.Shape.Type
plugin.Shape = declare {
    name = "wb.Shape", category = 0, size = 72, flags = 34,
    default = "\000\000\000\000\000\000\128\063\000\000\128\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\154\153\025\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\001\000\000\000\255\255\255\255",
    { "kind", plugin.ShapeKind, offset = 0 },
    { "size", "f32", offset = 4, count = 2 },
    { "radius", "f32", offset = 12 },
    { "offset", "f32", offset = 16, count = 2 },
    { "points", "f32", offset = 24, list = true },
    { "friction", "f32", offset = 32 },
    { "elasticity", "f32", offset = 36 },
    { "surface_velocity", "f32", offset = 40, count = 2 },
    { "one_way", "f32", offset = 48, count = 2 },
    { "category", "u32", offset = 56 },
    { "mask", "u32", offset = 60 },
    { "group", "u32", offset = 64 },
    { "sensor", "bool", offset = 68 },
}

---Ties a body to another, or to the world.
---@class worldbit.physics.Joint
---@field kind? worldbit.physics.JointKind
---A body. None means the joint's own entity.
---@field a? worldbit.Entity
---Another body. None means the world.
---@field b? worldbit.Entity
---A point relative to `a`.
---@field anchor_a? number[]
---A point relative to `b`.
---@field anchor_b? number[]
---A point relative to `b`.
---@field groove_end? number[]
---A spring's at rest, or a pin's. A pin of length 0 takes the anchors' distance.
---@field length? number
---In radians.
---@field angle? number
---The least distance or angle.
---@field min? number
---The greatest distance or angle.
---@field max? number
---Force per unit of distance, or torque per radian.
---@field stiffness? number
---Force or torque per unit of speed.
---@field damping? number
---In radians per second.
---@field rate? number
---Turns of `a` per turn of `b`. Default: 1.
---@field ratio? number
---Radians between teeth. Its sign is the free direction.
---@field pitch? number
---The most force or torque that it uses. Springs have no limit. Default: 3.4028235e+38.
---@field max_force? number
---It breaks when `force` exceeds this. Default: 3.4028235e+38.
---@field break_force? number
---The two bodies still touch each other.
---@field collide? boolean
---It does nothing. Set by `break_force`, and by the death of a body.
---@field broken? boolean
---The force or torque that it used in the last step.
---@field force? number

---@class worldbit.physics.Joint.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.Joint): worldbit.physics.Joint

---@type worldbit.physics.Joint.Type
plugin.Joint = declare {
    name = "wb.Joint", category = 0, size = 104, flags = 34,
    default = "\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063\000\000\000\000\255\255\127\127\255\255\127\127",
    { "kind", plugin.JointKind, offset = 0 },
    { "a", "entity", offset = 8 },
    { "b", "entity", offset = 16 },
    { "anchor_a", "f32", offset = 24, count = 2 },
    { "anchor_b", "f32", offset = 32, count = 2 },
    { "groove_end", "f32", offset = 40, count = 2 },
    { "length", "f32", offset = 48 },
    { "angle", "f32", offset = 52 },
    { "min", "f32", offset = 56 },
    { "max", "f32", offset = 60 },
    { "stiffness", "f32", offset = 64 },
    { "damping", "f32", offset = 68 },
    { "rate", "f32", offset = 72 },
    { "ratio", "f32", offset = 76 },
    { "pitch", "f32", offset = 80 },
    { "max_force", "f32", offset = 84 },
    { "break_force", "f32", offset = 88 },
    { "collide", "bool", offset = 92 },
    { "broken", "bool", offset = 93 },
    { "force", "f32", offset = 96 },
}

---Two shapes that touch.
---@class worldbit.physics.Contact
---The entity of one shape.
---@field a? worldbit.Entity
---The entity of the other.
---@field b? worldbit.Entity
---The body of `a`, or `a` itself if it has none.
---@field body_a? worldbit.Entity
---The body of `b`, or `b` itself if it has none.
---@field body_b? worldbit.Entity
---@field phase? worldbit.physics.ContactPhase
---The middle of where they touch, or last touched.
---@field point? number[]
---The unit vector from `a` towards `b`.
---@field normal? number[]
---What pushed them apart in the step. 0 at the end.
---@field impulse? number
---One of the shapes is a sensor.
---@field sensor? boolean

---@class worldbit.physics.Contact.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.Contact): worldbit.physics.Contact

---@type worldbit.physics.Contact.Type
plugin.Contact = declare {
    name = "wb.Contact", category = 2, size = 64, flags = 32, capacity = 131072,
    { "a", "entity", offset = 0 },
    { "b", "entity", offset = 8 },
    { "body_a", "entity", offset = 16 },
    { "body_b", "entity", offset = 24 },
    { "phase", plugin.ContactPhase, offset = 32 },
    { "point", "f32", offset = 36, count = 2 },
    { "normal", "f32", offset = 44, count = 2 },
    { "impulse", "f32", offset = 52 },
    { "sensor", "bool", offset = 56 },
}

---Where a ray meets a shape.
---@class worldbit.physics.RayHit
---The entity of the shape, or none for a miss.
---@field entity? worldbit.Entity
---Its body, or the same entity if it has none.
---@field body? worldbit.Entity
---On the shape's surface. For a miss, the ray's end.
---@field point? number[]
---The unit vector out of the surface.
---@field normal? number[]
---How far along the ray, from 0 to 1.
---@field fraction? number

---@class worldbit.physics.RayHit.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.RayHit): worldbit.physics.RayHit

---@type worldbit.physics.RayHit.Type
plugin.RayHit = declare {
    name = "wb.RayHit", category = 7, size = 40, flags = 32,
    { "entity", "entity", offset = 0 },
    { "body", "entity", offset = 8 },
    { "point", "f32", offset = 16, count = 2 },
    { "normal", "f32", offset = 24, count = 2 },
    { "fraction", "f32", offset = 32 },
}

---What a character met.
---@class worldbit.physics.Movement
---How far it went.
---@field moved? number[]
---It ended on something that it can stand on.
---@field on_ground? boolean
---It met something too steep to stand on.
---@field on_wall? boolean
---It met something overhead.
---@field on_ceiling? boolean
---The shape that it stands on, if any.
---@field ground? worldbit.Entity
---The unit vector out of that shape.
---@field ground_normal? number[]

---@class worldbit.physics.Movement.Type: worldbit.Type
---@overload fun(fields?: worldbit.physics.Movement): worldbit.physics.Movement

---@type worldbit.physics.Movement.Type
plugin.Movement = declare {
    name = "wb.Movement", category = 7, size = 32, flags = 32,
    { "moved", "f32", offset = 0, count = 2 },
    { "on_ground", "bool", offset = 8 },
    { "on_wall", "bool", offset = 9 },
    { "on_ceiling", "bool", offset = 10 },
    { "ground", "entity", offset = 16 },
    { "ground_normal", "f32", offset = 24, count = 2 },
}

---The contacts that began or ended in this frame.
---@class worldbit.physics.PhysicsEvents: worldbit.Type
---Oldest first.
---@field contacts? worldbit.physics.Contact[]
plugin.PhysicsEvents = declare {
    name = "wb.PhysicsEvents", category = 6, size = 8, flags = 49,
    { "contacts", plugin.Contact, offset = 0, list = true },
}

---Rigid bodies in two dimensions. The settings of a world's simulation.
---@class worldbit.physics.Physics: worldbit.Type
---In units per second squared. Default: { 0, -9.81 }.
---@field gravity? number[]
---How far resting shapes may overlap, which keeps their contact steady. Default: 0.01.
---@field slop? number
---Solver passes in a step, 1 to 1000. More make stacks stiffer. Default: 10.
---@field iterations? integer
---Steps in one fixed step, 1 to 64. More catch faster bodies. Default: 1.
---@field substeps? integer
---Sets the current world's gravity.
---@field set_gravity fun(self: worldbit.physics.Physics, x: number, y: number)
---Sets a body's velocity.
---@field set_velocity fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number)
---Sets a body's angular velocity, in radians per second.
---@field set_angular_velocity fun(self: worldbit.physics.Physics, entity: worldbit.Entity, rate: number)
---Pushes a dynamic body at its centre of mass during the next fixed step.
---@field apply_force fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number)
---Pushes a dynamic body at a point of the world during the next fixed step.
---@field apply_force_at fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number, at_x: number, at_y: number)
---Twists a dynamic body during the next fixed step.
---@field apply_torque fun(self: worldbit.physics.Physics, entity: worldbit.Entity, torque: number)
---Kicks a dynamic body at its centre of mass, now.
---@field apply_impulse fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number)
---Kicks a dynamic body at a point of the world, now.
---@field apply_impulse_at fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number, at_x: number, at_y: number)
---Sets a dynamic body spinning, now.
---@field apply_angular_impulse fun(self: worldbit.physics.Physics, entity: worldbit.Entity, impulse: number)
---Every shape that a ray enters, nearest first. Those that it starts in do not count.
---- `radius`: Casts a circle in place of a point.
---- `mask`: Finds only shapes with one of these bits in their category. Default: 4294967295.
---- `sensors`: Finds sensors too.
---@field raycast fun(self: worldbit.physics.Physics, x: number, y: number, to_x: number, to_y: number, radius?: number, mask?: integer, sensors?: boolean): (hits: worldbit.physics.RayHit[])
---The nearest hit of each ray. That of a miss has no entity.
---- `rays`: Rows of x, y, to_x, to_y.
---- `radius`: Casts a circle in place of a point.
---- `mask`: Finds only shapes with one of these bits in their category. Default: 4294967295.
---- `sensors`: Finds sensors too.
---@field raycast_many fun(self: worldbit.physics.Physics, rays: number[]|number[][], radius?: number, mask?: integer, sensors?: boolean): (hits: worldbit.physics.RayHit[])
---The entities of the shapes that hold a point, in slot order.
---- `mask`: Finds only shapes with one of these bits in their category. Default: 4294967295.
---- `sensors`: Finds sensors too. Default: true.
---@field overlap_point fun(self: worldbit.physics.Physics, x: number, y: number, mask?: integer, sensors?: boolean): (entities: worldbit.Entity[])
---The entities of the shapes that touch a circle, in slot order.
---- `mask`: Finds only shapes with one of these bits in their category. Default: 4294967295.
---- `sensors`: Finds sensors too. Default: true.
---@field overlap_circle fun(self: worldbit.physics.Physics, x: number, y: number, radius: number, mask?: integer, sensors?: boolean): (entities: worldbit.Entity[])
---The entities of the shapes that touch a box around x, y, in slot order.
---- `angle`: In radians.
---- `mask`: Finds only shapes with one of these bits in their category. Default: 4294967295.
---- `sensors`: Finds sensors too. Default: true.
---@field overlap_box fun(self: worldbit.physics.Physics, x: number, y: number, width: number, height: number, angle?: number, mask?: integer, sensors?: boolean): (entities: worldbit.Entity[])
---What a body or a shape touched in the last step, with itself as `a`.
---@field contacts fun(self: worldbit.physics.Physics, entity: worldbit.Entity): (contacts: worldbit.physics.Contact[])
---Moves a character by x, y now, sliding along the solid shapes in its way.
---- `max_slope`: The steepest ground, in radians against gravity. Default: 0.8.
---@field move_and_slide fun(self: worldbit.physics.Physics, entity: worldbit.Entity, x: number, y: number, max_slope?: number): (movement: worldbit.physics.Movement)
plugin.Physics = declare {
    name = "wb.Physics", category = 6, size = 20, flags = 48,
    default = "\000\000\000\000\195\245\028\193\010\215#<\010\000\000\000\001",
    { "gravity", "f32", offset = 0, count = 2 },
    { "slop", "f32", offset = 8 },
    { "iterations", "u32", offset = 12 },
    { "substeps", "u32", offset = 16 },
}

return plugin
