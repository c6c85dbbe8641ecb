--!strict
-- Jrobots' maths functions, under their own names. None counts against a tick's allowance of calls.

local _, host: { [string]: any } = ...
local api: { [string]: any } = host.api

-- The integer `sin`, `cos` and `tan` multiply their results by this, and `atan` divides its argument by it.
local SCALE = 100000

local function whole(value: number): number
	return (math.modf(value))
end

function api.round(value: number): number
	return math.floor(value + 0.5)
end

api.i_rnd, api.d_rnd = api.round, api.round
api.d_sqrt, api.d_abs, api.exp, api.log = math.sqrt, math.abs, math.exp, math.log
api.d_sin, api.d_cos, api.d_tan, api.d_atan = math.sin, math.cos, math.tan, math.atan
api.asin, api.acos, api.atan2 = math.asin, math.acos, math.atan2
api.floor, api.ceil, api.min, api.max = math.floor, math.ceil, math.min, math.max

function api.rand(limit: number): number
	return whole(math.random() * whole(limit))
end

function api.sqrt(value: number): number
	return whole(math.sqrt(math.abs(whole(value))))
end

for name, ratio in { sin = math.sin, cos = math.cos, tan = math.tan } :: { [string]: (number) -> number } do
	api[name] = function(degrees: number): number
		return whole(math.clamp(ratio(math.rad(whole(degrees))) * SCALE, -2 ^ 31, 2 ^ 31 - 1))
	end
end

function api.atan(ratio: number): number
	return whole(math.deg(math.atan(whole(ratio) / SCALE)))
end

function api.deg2rad(degrees: number): number
	local wrapped = whole(degrees) % 360
	return math.rad(if wrapped > 180 then wrapped - 360 else wrapped)
end

function api.rad2deg(radians: number): number
	-- The first remainder of a tiny negative angle rounds up to 360.
	return math.deg(radians) % 360 % 360
end
