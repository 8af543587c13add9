from lockstep import Model, Space


class Mixer(Model):
    cells = Space(32, 5000, use="memory")

    def step(self, word):
        self.cells[word % 7 * 800] += self.cells[word % 5 * 800] + word
