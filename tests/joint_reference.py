"""Recoders written plainly from their papers, on whole integers. Rows are low end first."""

from itertools import zip_longest

RULES = [  # x and y before, x and y after, high end first, and the advance
    ((1, 0, -1), (0, -1, 0), (0, 1, 1), (0, -1, 0), 2),
    ((-1, 0, 1), (0, 1, 0), (0, -1, -1), (0, 1, 0), 2),
    ((0, 1, 0), (1, 0, -1), (0, 1, 0), (0, 1, 1), 2),
    ((0, -1, 0), (-1, 0, 1), (0, -1, 0), (0, -1, -1), 2),
    ((1, 0, -1, 0), (0, 0, 0, 1), (0, 1, 1, 0), (0, 0, 0, 1), 4),
    ((-1, 0, 1, 0), (0, 0, 0, -1), (0, -1, -1, 0), (0, 0, 0, -1), 4),
    ((-1, 0, 1, 0), (0, -1, 0, -1), (0, -1, -1, 0), (0, -1, 0, -1), 4),
    ((1, 0, -1, 0), (0, 1, 0, 1), (0, 1, 1, 0), (0, 1, 0, 1), 4),
]


def trimmed(row):
    row = list(row)
    while row and row[-1] in (0, (0, 0)):
        row.pop()
    return row


def columns(first, second):
    return list(zip_longest(first, second, fillvalue=0))


def binary(k):
    return [(abs(k) >> i & 1) * (-1 if k < 0 else 1) for i in range(k.bit_length())]


def wnaf(k, w=2):
    row = []
    while k:
        row.append((k + 2 ** (w - 1)) % 2**w - 2 ** (w - 1) if k % 2 else 0)
        k = (k - row[-1]) // 2
    return row


def mof(k):
    return trimmed(below - bit for below, bit in columns([0, *binary(k)], binary(k)))


def wmof(k, w):
    digits = mof(k)
    row, top = [0] * len(digits), len(digits) - 1
    while top >= 0:
        if digits[top]:
            low = next(i for i in range(max(top - w + 1, 0), top + 1) if digits[i])
            row[low] = sum(digits[i] << i - low for i in range(low, top + 1))
        top -= w if digits[top] else 1
    return trimmed(row)


def jsf(x, y):
    def digit(own, other):
        u = 2 - own % 4 if own % 2 else 0
        return -u if own % 8 in (3, 5) and other % 4 == 2 else u

    row = []
    while x or y:
        row.append((digit(x, y), digit(y, x)))
        x, y = (x - row[-1][0]) // 2, (y - row[-1][1]) // 2
    return row


def rewritten(row):
    row, i = row[::-1], 0
    while i < len(row):
        for x, y, new_x, new_y, advance in RULES:
            if row[i : i + len(x)] == columns(x, y):
                row[i : i + len(x)] = columns(new_x, new_y)
                i += advance
                break
        else:
            i += 1
    return row[::-1]


def figure_3(row):
    row, i = row[::-1], 0
    while i < len(row):
        s = row[i][0]
        if s and row[i : i + 2] == [(s, 0), (0, s)]:
            row[i : i + 2] = [(0, 0), (2 * s, s)]
            i += 1
        i += 1
    return trimmed(row[::-1])


JOINT = {
    "joint-binary": lambda x, y: columns(binary(x), binary(y)),
    "joint-naf": lambda x, y: columns(wnaf(x), wnaf(y)),
    "jsf": jsf,
    "interleave": lambda x, y: columns(wnaf(x, 3), wnaf(y, 3)),
    "adaptive-naf": lambda x, y: figure_3(columns(wnaf(x), wnaf(y))),
    "adaptive-rules": lambda x, y: figure_3(rewritten(columns(wnaf(x), wnaf(y)))),
    "adaptive-jsf": lambda x, y: figure_3(jsf(x, y)),
}
