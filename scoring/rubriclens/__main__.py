"""`python -m rubriclens`"""

from rubriclens.cli import main

if __name__ == "__main__":
    main()
