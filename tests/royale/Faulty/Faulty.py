"""Goes wrong on turn 5, in the way that the variable FAULT names."""

import os
import subprocess
import time

from robocode_tank_royale.bot_api import Bot


class Faulty(Bot):
    def run(self):
        while self.running:
            if self.turn_number == 5 and self.round_number == 1:
                getattr(self, os.environ["FAULT"])()
            self.go()

    def slow(self):
        time.sleep(0.5)

    def hang(self):
        os.write(2, b"stuck fast\n")
        time.sleep(1000)

    def crash(self):
        os.write(2, b"out of luck\n")
        os._exit(3)

    def throw(self):
        raise ValueError("out of ideas")

    def rubbish(self):
        self.graphics.draw_text("\x01", 1, 1)

    def breed(self):
        child = subprocess.Popen(["sleep", "1000"])
        with open(os.environ["PIDS"], "w") as file:
            file.write(f"{os.getpid()} {child.pid}\n")

    def on_skipped_turn(self, _event):
        print("heard skipped_turn")


Faulty().start()
