--!strict
-- `JJVector`: a place or an offset, and a time.

type Vector = { x: number, y: number, t: number }

local _, host: { [string]: any } = ...

local methods: { [string]: any } = {}
local class = table.freeze({
	__index = methods,
	__tostring = function(v: Vector): string
		return `({v.x}, {v.y}, {v.t})`
	end,
})

-- Returns a new vector, or writes the values into `result` and returns that.
local function make(x: number, y: number, t: number, result: Vector?): Vector
	if result == nil then
		return setmetatable({ x = x, y = y, t = t }, class) :: any
	end
	result.x, result.y, result.t = x, y, t
	return result
end

local function mag(v: Vector): number
	return math.sqrt(v.x * v.x + v.y * v.y)
end

local function angle(v: Vector): number
	return math.deg(math.atan2(v.y, v.x))
end

local function mult(v: Vector, factor: number, result: Vector?): Vector
	return make(v.x * factor, v.y * factor, v.t * factor, result)
end

local function set(v: Vector, x: any, y: number?, t: number?): Vector
	return if type(x) == "table" then make(x.x, x.y, x.t or v.t, v) else make(x or 0, y or 0, t or v.t, v)
end

methods.mag, methods.r, methods.angle, methods.a, methods.mult, methods.set = mag, mag, angle, angle, mult, set

for _, field in { "x", "y", "t" } do
	methods["set_" .. field] = function(v: { [string]: number }, value: number)
		v[field] = value
	end
end

function methods.speed(v: Vector): number
	return mag(v) / v.t
end

function methods.dot(v: Vector, other: Vector): number
	return v.x * other.x + v.y * other.y
end

function methods.dist(v: Vector, other: Vector): number
	local dx, dy = v.x - other.x, v.y - other.y
	return math.sqrt(dx * dx + dy * dy)
end

function methods.plus(v: Vector, other: Vector, result: Vector?): Vector
	return make(v.x + other.x, v.y + other.y, v.t + other.t, result)
end

function methods.minus(v: Vector, other: Vector, result: Vector?): Vector
	return make(v.x - other.x, v.y - other.y, v.t - other.t, result)
end

function methods.unit(v: Vector, result: Vector?): Vector
	return mult(v, 1 / mag(v), result)
end

function methods.velocity(v: Vector, result: Vector?): Vector
	return make(v.x / v.t, v.y / v.t, 1, result)
end

function methods.rotate(v: Vector, degrees: number, result: Vector?): Vector
	local sin, cos = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
	return make(v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.t, result)
end

table.freeze(methods)
host.vector = make

function host.api.JJVector(x: any, y: number?, t: number?): Vector
	return set(make(0, 0, 1), x, y, t)
end

function host.api.Polar(range: number, degrees: number, t: number?): Vector
	return make(range * math.cos(math.rad(degrees)), range * math.sin(math.rad(degrees)), t or 1)
end
