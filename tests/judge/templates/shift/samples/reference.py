def impl(x, amount):
    return x + x.dtype.type(amount)
