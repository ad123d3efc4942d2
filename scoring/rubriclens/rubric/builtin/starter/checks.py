"""Each test is given the answer's function, and passes by returning."""


def ignores_spacing(initials):
    for gap in ["  ", "\t", " \n"]:
        assert initials(f"{gap}Ada{gap}King{gap}") == "A.K."
