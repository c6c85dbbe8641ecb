"""Crashes about and fires, draws a circle, and prints each kind of event the first time that it comes."""

from robocode_tank_royale.bot_api import Bot
from robocode_tank_royale.bot_api.graphics.color import Color

EVENTS = """game_started game_ended round_started round_ended tick bot_death death hit_bot hit_wall bullet_fired
    hit_by_bullet bullet_hit bullet_hit_bullet bullet_hit_wall scanned_bot won_round"""
heard = set()


class Recorder(Bot):
    def run(self):
        self.body_color = Color.from_rgb(0x12, 0x34, 0x56)
        while self.running:
            self.target_speed = 8 if self.turn_number % 150 < 100 else -8
            self.turn_rate = 4 if self.turn_number % 90 < 30 else 0
            self.gun_turn_rate = 11
            self.set_fire(2)
            self.graphics.set_stroke_color(Color.from_rgb(0xFF, 0, 0))
            self.graphics.draw_circle(self.x, self.y, 60)
            self.go()


def record(kind):
    def handler(_bot, _event):
        if kind not in heard:
            heard.add(kind)
            print("heard", kind)

    setattr(Recorder, f"on_{kind}", handler)


for event in EVENTS.split():
    record(event)
Recorder().start()
