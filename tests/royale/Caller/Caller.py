"""Tells its teammates its id, and prints their answers."""

from robocode_tank_royale.bot_api import Bot


class Caller(Bot):
    def run(self):
        self.broadcast_team_message(f"call from {self.my_id}")
        while self.running:
            self.go()

    def on_team_message(self, event):
        print(event.message, "via", event.sender_id)


Caller().start()
