-- Keeps opposite its enemy, across the middle of the field, and so borrows the enemy's own movement.
borrow("guessfactor", "gun", "radar")

function onScannedRobot(enemy: Scan)
	local image = { x = battle.width - enemy.x, y = battle.height - enemy.y }
	local turn, distance = normalRelativeAngle(headingTo(me, image) - me.heading), distanceTo(me, image)
	local backwards = math.abs(turn) > 90
	setTurnRight(if backwards then normalRelativeAngle(turn + 180) else turn)
	setAhead(if backwards then -distance else distance)
end
