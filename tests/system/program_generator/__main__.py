import sys

from program_generator.programs import Generator, Style

print(Generator(int(sys.argv[1]), Style(*sys.argv[2:] or ["closed"])).program(), end="")
