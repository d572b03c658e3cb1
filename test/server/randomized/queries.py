"""Random queries. Each variable has a witness, a term that it can match, so that most queries have answers."""

import random

from .algebra import (
    BASE,
    NUMBERS,
    TYPE,
    Bind,
    Call,
    Clause,
    Group,
    Order,
    Path,
    Select,
    Term,
    Triple,
    Union,
    Values,
    is_word,
)
from .schemas import LITERALS

# IRIs that no row has, some of them very like one that a row has.
STRANGERS = [Term("iri", BASE + path) for path in ("boxes/01", "boxes/99999999999", "toys/x/y/z", "toys/%61", "other")]


def variables_in(node):
    """Those that a pattern can bind."""
    match node:
        case Triple():
            found = [place for place in vars(node).values() if isinstance(place, str)]
        case Group(parts) | Union(parts) | Select(parts) | Values(parts):
            found = [variable for part in parts for variable in variables_in(part)]
        case Clause("OPTIONAL", group):
            found = variables_in(group)
        case Bind(_, variable) | (str() as variable):
            found = [variable]
        case _:
            found = []
    return list(dict.fromkeys(found))


class Generator:
    """Throughout, `near` lists the variables that a new part should tend to use."""

    def __init__(self, seed, triples):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.triples = triples
        self.rows = list(dict.fromkeys(subject for subject, _, _ in triples if subject.kind == "iri"))
        self.links = list(dict.fromkeys(p for _, p, o in triples if o.kind in ("iri", "blank") and p != TYPE))
        self.witnesses = {}
        self.wildcards = 0
        # Each query has its own habits.
        self.strays = self.pick([0, 0.03, 0.25])  # A variable is used whatever its witness.
        self.joins = self.pick([0.2, 0.6])
        self.constants = self.pick([0.03, 0.1, 0.3])
        self.optionals = self.pick([4, 7, 40])

    def chance(self, probability):
        return self.random.random() < probability

    def weighted(self, **weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def some(self, variables, most):
        return self.random.sample(variables, min(len(variables), self.random.randint(1, most)))

    def fresh(self, witness):
        variable = f"?v{len(self.witnesses)}"
        self.witnesses[variable] = witness
        return variable

    def alike(self, term):
        """A constant that could stand in the term's place in a query of the same shape."""
        if is_word(term):
            return term
        if term.kind in ("iri", "blank"):
            return self.pick(STRANGERS if self.chance(0.12) else self.rows)
        return self.pick([literal for literal in LITERALS if literal.kind == term.kind])

    def constant(self, witness):
        if self.chance(0.1) or witness == TYPE:
            return self.pick(LITERALS + self.rows[:5])
        return witness if witness.kind != "blank" and self.chance(0.6) else self.alike(witness)

    def place(self, term, near, constants):
        if term.kind != "blank" and self.chance(constants):
            return term
        same = [variable for variable, witness in self.witnesses.items() if witness == term]
        if near and self.chance(self.strays):
            return self.pick(near)
        return self.pick([v for v in same if v in near] or same) if same and self.chance(0.9) else self.fresh(term)

    def path(self, link, depth):
        if depth == 0:
            return link
        operator, inner = self.pick("^/||**++?"), self.path(link, self.random.randrange(depth))
        if operator in "/|":
            return Path(operator, (inner, self.path(self.pick([*self.links, link]), self.random.randrange(depth))))
        return Path(operator, (inner,))

    def triple(self, near):
        anchor = self.witnesses[self.pick(near)] if near else None
        nodes = [self.witnesses[variable] for variable in near]
        touching = [t for t in self.triples if anchor == t[0] or (anchor == t[2] and not is_word(anchor))]
        touching = touching or [t for t in self.triples if t[0] in nodes] or self.triples
        links = [t for t in touching if t[1] in self.links]
        subject, predicate, value = self.pick(links if links and self.chance(self.joins) else touching)
        start = self.place(subject, near, self.constants / 2)
        end = self.place(value, near, 0.85 if predicate == TYPE else self.constants)
        # Each of these multiplies the size of the SQL by the number of columns.
        if self.wildcards < 2 and self.chance(0.07):
            self.wildcards += 1
            predicate = self.place(predicate, [], 0) if self.chance(0.8) else Path("!", (TYPE, self.pick(touching)[1]))
        elif self.wildcards < 2 and predicate != TYPE and self.chance(0.25 if predicate in self.links else 0.02):
            self.wildcards += 1
            predicate = self.path(predicate, self.random.randint(1, 3))
        return Triple(start, predicate, end)

    def operand(self, near, depth):
        """An expression, and a term like its value."""
        variable = self.pick(near if near and self.chance(0.95) else list(self.witnesses) or [self.fresh(LITERALS[0])])
        witness = self.witnesses[variable]
        if depth == 0 or self.chance(0.5):
            return variable, witness
        other = self.operand(near, depth - 1)[0] if self.chance(0.5) else self.constant(witness)
        choice = self.weighted(typed=5, coalesce=3, conditional=2, string=1, datatype=0.3)
        if choice == "coalesce":
            return Call("COALESCE", (variable, other)), witness
        if choice == "conditional":
            return Call("IF", (self.condition(near, depth - 1), variable, other)), witness
        if choice == "datatype":
            return Call("DATATYPE", (variable,)), STRANGERS[0]
        if choice == "typed" and witness.kind in (*NUMBERS, "string", "date"):
            functions = {"string": ["CONCAT", "UCASE", "STRLEN"], "date": ["YEAR"]}
            function = self.pick(functions.get(witness.kind, [*"+-*/", "ABS", "FLOOR"]))
            arguments = (variable, other) if function in (*"+-*/", "CONCAT") else (variable,)
            return Call(function, arguments), Term("integer", 1) if function in ("STRLEN", "YEAR") else witness
        return Call("STR", (variable,)), Term("string", witness.value if witness.kind == "iri" else "1")

    def condition(self, near, depth):
        choice = self.weighted(compare=6, bound=2, kind=1, among=1, bare=0.5, logic=3 * depth, exists=2 * depth)
        left, witness = self.operand(near, depth)
        if choice == "compare":
            ordered = ["<", "<=", ">", ">="] * (witness.kind not in ("iri", "blank"))
            searches = ["CONTAINS", "STRSTARTS"] * (witness.kind == "string")
            right = self.constant(witness) if self.chance(0.6) else self.operand(near, 0)[0]
            return Call(self.pick(["=", "!=", "!=", "sameTerm", *ordered, *searches]), (left, right))
        if choice == "among":
            return Call(self.pick(["IN", "NOT IN"]), (left, self.constant(witness), self.constant(witness)))
        if choice == "logic":
            return Call(
                self.pick(["||", "||", "&&"]), (self.condition(near, depth - 1), self.condition(near, depth - 1))
            )
        if choice == "exists":
            test = Call("EXISTS", (self.group(near, depth - self.chance(0.6), substituted=True),))
        elif choice == "bound":
            test = Call("BOUND", (self.operand(near, 0)[0],))
        else:
            test = (
                left if choice == "bare" else Call(self.pick(["isIRI", "isBlank", "isLiteral", "isNumeric"]), (left,))
            )
        return Call("!", (test,)) if self.chance(0.45) else test

    def values(self, near):
        variables = tuple(self.some(near, 2) if near and self.chance(0.85) else [self.fresh(self.pick(LITERALS))])
        rows = [
            tuple(None if self.chance(0.15) else self.constant(self.witnesses[variable]) for variable in variables)
            for _ in range(self.pick([0, 1, 1, 2, 2, 2, 3, 3, 3, 4]))
        ]
        return Values(variables, rows)

    def element(self, near, depth, substituted):
        # The specification does not say what substitution by EXISTS does to the last four.
        free = not substituted
        choice = self.weighted(
            optional=self.optionals,
            union=3,
            group=1,
            triple=2,
            minus=2 * free,
            values=2 * free,
            select=3 * free,
            bind=2 * free,
        )
        if choice in ("optional", "minus"):
            return Clause(choice.upper(), self.group(near, depth, substituted))
        if choice == "union":
            return Union([self.group(near, depth, substituted) for _ in range(self.pick([2, 2, 3]))])
        if choice == "group":
            return self.group(near, depth, substituted)
        if choice == "bind":
            return self.binding(near)
        if choice == "select":
            return self.select(near, depth)
        return self.triple(near) if choice == "triple" else self.values(near)

    def binding(self, near):
        choice = self.weighted(operand=6, condition=2, constant=2)
        if choice == "condition":
            return Bind(self.condition(near, 1), self.fresh(Term("boolean", True)))
        constant = self.pick(LITERALS + self.rows)
        expression, witness = self.operand(near, 2) if choice == "operand" else (constant, constant)
        return Bind(expression, self.fresh(witness))

    def group(self, near, depth, substituted=False):
        group = Group([])
        for _ in range(self.pick([0, 1, 1, 1, 1, 2, 2, 3] if depth else [1, 1, 1, 2])):
            group.elements.append(self.triple(variables_in(group) or near))
        for _ in range(self.random.randint(0 if group.elements else 1, depth) if depth else 0):
            inner = self.random.randrange(depth)
            group.elements.append(self.element(variables_in(group) or near, inner, substituted))
        if self.chance(0.25):
            seen = variables_in(group) + (near if self.chance(0.4) else [])
            group.elements.append(Clause("FILTER", self.condition(seen, min(depth + self.chance(0.5), 1))))
        return group

    def aggregate(self, near):
        argument, witness = self.operand(near, 1 if self.chance(0.3) else 0)
        totals = 4 if witness.kind in NUMBERS else 0.3
        function = self.weighted(COUNT=4, SUM=totals, AVG=totals / 2, MIN=2, MAX=2, SAMPLE=0.3, GROUP_CONCAT=0.6)
        call = Call(function, () if function == "COUNT" and self.chance(0.4) else (argument,), self.chance(0.3))
        if function == "GROUP_CONCAT":
            call = Call("STRLEN", (call,))
        return call, witness if function in ("MIN", "MAX", "SAMPLE") else Term("integer", 2)

    def select(self, near, depth):
        where = self.group(near, depth)
        bound = variables_in(where) or [self.fresh(LITERALS[0])]
        select = Select(
            self.some(bound, 4) if self.chance(0.6) else list(bound), where, self.chance(0.3), None, [], [], []
        )
        if self.chance(0.25):
            select.keys = self.some(bound, 2) if self.chance(0.75) else []
            calls = [self.aggregate(bound) for _ in range(self.random.randint(1, 2))]
            select.projection = [key for key in select.keys if self.chance(0.85)]
            select.projection += [Bind(call, self.fresh(witness)) for call, witness in calls]
            if self.chance(0.2):
                call, witness = self.aggregate(bound)
                select.having = [Call(self.pick(["<", ">=", "!="]), (call, self.constant(witness)))]
        elif self.chance(0.15):
            select.projection.append(self.binding(bound))
        if self.chance(0.25):
            keys = variables_in(select)
            self.random.shuffle(keys)
            first = [self.operand(bound, 1)[0]] if select.keys is None and self.chance(0.4) else []
            select.order = [Order(key, self.chance(0.4)) for key in first + keys]
            select.window = [(self.pick([0, 0, 1, 2]), self.pick([1, 2, 3, 5]))] if self.chance(0.8) else []
        return select

    def report(self):
        """Rows aggregated by something of their parents'."""
        child, link, parent = self.pick([triple for triple in self.triples if triple[1] in self.links])
        measure, label = (
            self.pick([t for t in self.triples if t[0] == node and t[1] != TYPE]) for node in (child, parent)
        )
        row, other, value, key = map(self.fresh, (child, parent, measure[2], label[2]))
        measured = Triple(row, measure[1], value)
        measured = Clause("OPTIONAL", Group([measured])) if self.chance(0.3) else measured
        where = Group([Triple(row, link, other), Triple(other, label[1], key), measured])
        where.elements += [Clause("FILTER", self.condition([value], 0))] if self.chance(0.2) else []
        keys = self.some([other, key], 2)
        totals = [Bind(call, self.fresh(term)) for call, term in (self.aggregate([value]) for _ in range(2))]
        return Select(keys + totals, where, False, keys, [], [], [])

    def query(self):
        if self.links and self.chance(0.1):
            return self.report()
        return self.select([], self.pick([1, 2, 2, 3, 3]))
