def initials(name: str) -> str:
    """Return a name's initials: "ada king" gives "A.K."."""
    words = name.split()
    if not words:
        raise ValueError("the name has no words")
    return "".join(f"{word[0].upper()}." for word in words)
