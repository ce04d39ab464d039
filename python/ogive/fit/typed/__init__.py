"""Functions that the user types as an expression in x.

`syntax` reads the text, which is never run as code. `values` evaluates it with the operations in
`vocabulary`.
"""
