-- A GuessFactor gun in Luau, on true-surfer's movement and radar.

borrow("true-surfer", "movement", "radar")
setColour("#f78fe0")
parameter("bulletPower", 1.95, { min = 0.1, max = 3, help = "The power of every shot." })
parameter("virtualWeight", 0.2, { min = 0, max = 1, help = "How much a wave with no bullet counts." })

local BINS = 31

type Shot = Aim & { target: number, fired: number, weight: number }

-- `memory` lasts the battle and `roundMemory` the round, and both survive saving this file.
memory.segments = memory.segments or {}
roundMemory.waves = roundMemory.waves or {}
local waves: { Shot } = roundMemory.waves
local direction, lastSpeed = 1, 0

-- The histogram for situations like this one.
local function segment(enemy: Scan, lateral: number): { number }
	local speed = math.abs(enemy.velocity)
	local ahead = project(enemy, enemy.absoluteBearing + 90 * direction, 120)
	local nearWall = math.min(ahead.x, ahead.y, battle.width - ahead.x, battle.height - ahead.y) < rules.HALF_TANK
	local key = `{enemy.distance // 250} {math.abs(lateral) // 2.7} {math.sign(speed - lastSpeed)} {nearWall}`
	lastSpeed = speed
	memory.segments[key] = memory.segments[key] or table.create(BINS, 0)
	return memory.segments[key]
end

-- Where the enemy is when a wave reaches it is where that wave should have been aimed.
local function learn(enemy: Scan)
	for index = #waves, 1, -1 do
		local wave = waves[index]
		local radius = (battle.turn - wave.fired) * rules.bulletSpeed(wave.power)
		if wave.target == enemy.id and radius > distanceTo(wave, enemy) - rules.HALF_TANK then
			local offset = normalRelativeAngle(headingTo(wave, enemy) - wave.bearing)
			local guessFactor = math.clamp(offset / rules.escapeAngle(wave.power) * wave.direction, -1, 1)
			local place, bins = (guessFactor + 1) / 2 * (BINS - 1) + 1, wave.histogram :: { number }
			for bin = 1, BINS do
				bins[bin] += wave.weight / (1 + (bin - place) ^ 2)
			end
			table.remove(waves, index)
		end
	end
end

local function peak(bins: { number }): number
	local best = (BINS + 1) // 2
	for bin, count in bins do
		best = if count > bins[best] then bin else best
	end
	return (best - 1) / (BINS - 1) * 2 - 1
end

function onScannedRobot(enemy: Scan)
	if enemy.teammate then
		return
	end
	learn(enemy)
	local lateral = enemy.velocity * math.sin(math.rad(enemy.heading - enemy.absoluteBearing))
	direction = if lateral == 0 then direction else math.sign(lateral)

	-- A bullet leaves before the gun turns, so this turn fires along the last turn's aim.
	local power = math.min(params.bulletPower, math.max(rules.powerForDamage(enemy.energy), rules.MIN_POWER))
	if me.gunHeat == 0 and math.abs(me.gunTurnRemaining) < 1 and me.energy > power + 0.1 and #waves > 0 then
		setFire(power)
		waves[#waves].weight = 1
	end

	-- And this turn's aim is for a bullet that will leave from where the tank is about to be.
	local origin, bins = predict(me), segment(enemy, lateral)
	local wave: Shot = {
		x = origin.x,
		y = origin.y,
		bearing = headingTo(origin, enemy),
		direction = direction,
		power = power,
		distance = enemy.distance,
		guessFactor = if enemy.energy > 0 then peak(bins) else 0,
		histogram = bins,
		target = enemy.id,
		fired = battle.turn + 1,
		weight = params.virtualWeight,
	}
	table.insert(waves, wave)
	showAim(wave)
	local heading = wave.bearing + wave.guessFactor * direction * rules.escapeAngle(power)
	setTurnGunRight(normalRelativeAngle(heading - me.gunHeading))
end
