-- Jrobots: the side gathers at a corner and patrols the edge, raking the field with its scans.

setColour("#b5e655")

local CORNERS = { JJVector(50, 50), JJVector(950, 50), JJVector(950, 950), JJVector(50, 950) }
-- From 30 m/s to the 15 at which it can turn takes 68 m.
local BRAKING_DISTANCE = 75
local BLAST_RADIUS = 40

local corner = 0
local isGathering = true

local function patrol(here: Vector)
	local way = CORNERS[corner]:minus(here)
	if way:mag() < 8 or (way:mag() < BRAKING_DISTANCE and way:dot(velocity()) < 0 and speed() > 45) then
		corner, isGathering = corner % 4 + 1, false
		way = CORNERS[corner]:minus(here)
	end
	drive(round(way:angle()), if way:mag() < BRAKING_DISTANCE then 50 else 100)
end

local function isNearAFriend(spot: Vector): boolean
	for friend, place in shared.places do
		-- The dead stop reporting.
		if friend ~= id() and place.t > spot.t - 1 and spot:dist(place) < BLAST_RADIUS then
			return true
		end
	end
	return false
end

local function fireAt(contact: Vector, here: Vector)
	if not isNearAFriend(contact) then
		shared.target = contact
	end
	local target: Vector? = shared.target
	if target ~= nil then
		cannon(target:minus(here))
		estimate(target)
	end
end

function main()
	shared.corner = shared.corner or 1 + rand(4)
	shared.places = shared.places or {}
	corner = shared.corner
	local degrees = 0
	while true do
		local here = location()
		shared.places[id()] = here
		patrol(here)
		-- On patrol the field lies to the right of its course.
		local course = 90 * (corner - 2)
		for _ = 1, 20 do
			degrees += 1
			if not isGathering and (degrees - course + 15) % 360 > 210 then
				degrees = course - 15
			end
			local range = scan(degrees, 1)
			if range > BLAST_RADIUS and range <= 740 then
				local contact = here:plus(Polar(range, degrees, 0))
				fireAt(contact, here)
				if not isNearAFriend(contact) then
					degrees -= 10
					break
				end
			end
		end
	end
end
