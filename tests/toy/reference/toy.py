import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def squares(v):
    return np.sum(v**2)


def spread(v):
    return v.min(), v.max()


def load(file):
    return pd.read_csv(file)


def scatter(x, y):
    plt.scatter(x, y)


def trend():
    return "up"
