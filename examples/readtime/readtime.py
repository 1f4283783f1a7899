import argparse

parser = argparse.ArgumentParser(description="Says how long a text takes to read.")
parser.add_argument("file")
with open(parser.parse_args().file, encoding="utf-8-sig", errors="replace") as file:
    words = len(file.read().split())
print(f"{words} words, about {max(1, round(words / 230))} min")
