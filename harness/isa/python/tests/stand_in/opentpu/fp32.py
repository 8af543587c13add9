import numpy as np


def i2f(integers):
    return np.array(integers, np.float32)
