"""The formula lab: fits every form to a function, ranks them for a target and writes the code.

The function is one of ours (`functions`), or the user's (`user_function`).
A form (`forms`) is written as an `expression`, turned into the target's instructions by
`lowering`, run in the target's rounding by `measure`, ranked by `search` and printed by `codegen`.
"""
