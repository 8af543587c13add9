from mixer import Mixer


class CountingMixer(Mixer):
    steps = 0

    def step(self, word):
        self.steps += 1
        super().step(word)
        self.cells[word % 7 * 800] += self.steps
