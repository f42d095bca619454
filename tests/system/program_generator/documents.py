"""JSON for each of the generator's types: making it, spoiling it, and recognising it."""

from program_generator.forms import FIELDS, KEYS

SCALARS = {
    "int": [0, 1, -3, 12, 2**62],
    "float": [0.0, 1.5, -2.25, 1e100],
    "bool": [True, False],
    "text": ["", "a", "7", "a text that is kept on the heap"],
}
ELEMENTS = {"list": "int", "records": "record"}
MISFITS = [None, True, 4, 2**64, 0.5, "b", "a text where none may be wanted", [], [None], {}]


def document(random, kind):
    """No decoder makes a variant, so what is given for one never fits."""
    if kind in SCALARS:
        return random.choice(SCALARS[kind])
    if kind in ELEMENTS:
        return [document(random, ELEMENTS[kind]) for _ in range(random.randint(0, 3))]
    if kind == "record":
        return {name: document(random, FIELDS[name]) for name in random.sample([*FIELDS], 4)}
    return {key: document(random, "int") for key in random.sample(KEYS, random.randint(0, 3))}


def spoiled(random, value):
    """A copy with one place replaced, or with one field more or less."""
    if not isinstance(value, list | dict) or not value or random.random() < 0.2:
        return random.choice(MISFITS)
    copy = value.copy()
    place = random.choice([*copy] if isinstance(copy, dict) else range(len(copy)))
    if isinstance(copy, list) or random.random() < 0.6:
        copy[place] = spoiled(random, copy[place])
    elif random.random() < 0.5:
        del copy[place]
    else:
        copy["more"] = random.choice(MISFITS)
    return copy


def fits(kind, value):
    """Whether decoded JSON is what `to-json` writes for some value of the type."""
    if kind in SCALARS:
        return type(value) in map(type, SCALARS[kind])
    if kind in ELEMENTS:
        return isinstance(value, list) and all(fits(ELEMENTS[kind], item) for item in value)
    if not isinstance(value, dict):
        return False
    if kind == "map":
        return all(fits("int", item) for item in value.values())
    if kind == "variant":
        return fits("int", value.get("one")) or fits("list", value.get("many"))
    return value.keys() == FIELDS.keys() and all(fits(FIELDS[key], value[key]) for key in value)
