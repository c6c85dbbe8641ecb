-- Jrobots: shadows the nearest enemy and leads its shots. Up close it fires past the enemy, out of its own blast.

setColour("#ff6b8b")
parameter("shadow", 30, { min = 10, max = 300, unit = "m", help = "How near it stays to the enemy" })

local MISSILE_SPEED, BLAST_RADIUS = 300, 40

-- The enemy's bearing, its recent fixes, oldest first, and its velocity over them.
local bearing = 0
local fixes: { Vector } = {}
local course = JJVector()

local function isNearAFriend(spot: Vector, margin: number): boolean
	for friend, place in shared.places do
		-- The dead stop reporting.
		if friend ~= id() and place.t > shared.places[id()].t - 1 and spot:dist(place) < margin then
			return true
		end
	end
	return false
end

-- The nearest enemy in a sector of 11 degrees, if there is one there and no friend hides it.
local function pinpoint(middle: number): Vector?
	local nearest = scan(middle, 11)
	for step = 1, if nearest > 0 then 11 else 0 do
		local degrees = middle + step // 2 * (-1) ^ step
		local range = scan(degrees, 1)
		if range > 0 and range <= nearest + 2 then
			local fix = location():plus(Polar(range, degrees, 0))
			return if isNearAFriend(fix, 3 + range / 100) then nil else fix
		end
	end
	return nil
end

local function follow(fix: Vector, here: Vector)
	if #fixes > 0 and fix:dist(fixes[#fixes]) > 30 then
		table.clear(fixes)
	end
	table.insert(fixes, fix)
	while fixes[1].t < fix.t - 1 do
		table.remove(fixes, 1)
	end
	bearing = round(fix:minus(here):angle())
	course = if fix.t - fixes[1].t > 0.3 then fix:minus(fixes[1]):velocity() else JJVector()
	estimate(fix)
end

local function lead(fix: Vector, here: Vector): Vector
	local aim = fix
	for _ = 1, 3 do
		aim = fix:plus(course:mult(aim:dist(here) / MISSILE_SPEED))
	end
	return JJVector(math.clamp(aim.x, 0, 1000), math.clamp(aim.y, 0, 1000))
end

local sector = 0

-- Keeps to the enemy that it has, and looks through a few more sectors each time for a nearer one.
local function search(here: Vector): Vector?
	local best = pinpoint(bearing) or pinpoint(bearing - 10) or pinpoint(bearing + 10)
	for _ = 1, 4 do
		sector += 10
		local range = scan(sector, 11)
		if range > 0 and (best == nil or range < best:dist(here) - 20) then
			best = pinpoint(sector) or best
		end
	end
	return best
end

-- It sprints only while the enemy is far off and straight ahead, since it cannot turn until it has slowed.
local function shadow(enemy: Vector, here: Vector)
	local way = enemy:minus(here)
	local isAhead = way:dot(velocity()) > 0.9 * way:mag() * actual_speed()
	local degrees = way:angle() + (if way:mag() < params.shadow then 100 else 0)
	local ahead = here:plus(Polar(10, degrees))
	if math.min(ahead.x, ahead.y, 1000 - ahead.x, 1000 - ahead.y) < 0 then
		degrees = JJVector(500, 500):minus(here):angle()
	end
	drive(degrees, if isAhead and way:mag() > params.shadow + 100 then 100 else 50)
end

function main()
	shared.places = shared.places or {}
	while true do
		shared.places[id()] = location()
		local fix, here = search(shared.places[id()]), location()
		if fix ~= nil then
			follow(fix, here)
			local aim = lead(fix, here)
			shadow(aim, here)
			local shot = aim:minus(here)
			shot = if shot:mag() < 45 then Polar(45, shot:angle()) else shot
			if shot:mag() < 740 and not isNearAFriend(here:plus(shot), BLAST_RADIUS + 5 + shot:mag() / 20) then
				cannon(shot)
			end
		end
		wait()
	end
end
