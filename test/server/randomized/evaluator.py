"""The algebra of SPARQL 1.1, section 18, run on a list of triples with nested loops. A solution is a dict."""

from collections import defaultdict

from .algebra import Bind, Call, Clause, Group, Path, Select, Term, Triple, Union, Values, is_filter
from .functions import AGGREGATES, UndeterminedError, aggregate, apply, boolean, sort_key, truth

MOST_SOLUTIONS = 1500
MOST_STEPS = 100_000


def compatible(left, right):
    return all(right.get(variable, term) == term for variable, term in left.items())


def extended(solution, variable, term):
    return solution | {variable: term} if term else solution


def unique(solutions):
    return list({frozenset(solution.items()): solution for solution in solutions}.values())


def aggregates(node):
    if isinstance(node, Bind):
        return aggregates(node.expression)
    return isinstance(node, Call) and (node.name in AGGREGATES or any(map(aggregates, node.arguments)))


class Evaluator:
    """Throughout, `outer` is the solution that an enclosing EXISTS substitutes."""

    def __init__(self, triples):
        self.triples = triples
        self.nodes = dict.fromkeys(node for subject, _, value in triples for node in (subject, value))
        self.links = defaultdict(list)
        for subject, predicate, value in triples:
            self.links[predicate].append((subject, value))
        self.steps = 0

    def answer(self, select):
        self.steps = 0
        return self.select(select)

    def spend(self, steps):
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise UndeterminedError("too much work")

    def join(self, left, right):
        self.spend(len(left) * len(right))
        return [x | y for x in left for y in right if compatible(x, y)]

    def pattern(self, node, outer):
        match node:
            case Triple():
                return self.triple(node, outer)
            case Union(groups):
                return [solution for group in groups for solution in self.pattern(group, outer)]
            case Values(variables, rows):
                return [{v: term for v, term in zip(variables, row, strict=True) if term} for row in rows]
            case Select():
                return self.select(node)
        return self.filtered(self.unfiltered(node, outer), node, outer)

    def filtered(self, solutions, group, outer):
        conditions = [element.operand for element in group.elements if is_filter(element)]
        return [s for s in solutions if all(truth(self.value(condition, outer | s)) for condition in conditions)]

    def unfiltered(self, group, outer):
        found = [{}]
        for element in group.elements:
            match element:
                case Clause("FILTER"):
                    pass
                case Clause("OPTIONAL", optional):
                    right = self.unfiltered(optional, outer)
                    found = [s for x in found for s in self.filtered(self.join([x], right), optional, outer) or [x]]
                case Clause("MINUS", removed):
                    right = self.pattern(removed, outer)
                    self.spend(len(found) * len(right))
                    found = [x for x in found if not any(x.keys() & y.keys() and compatible(x, y) for y in right)]
                case Bind(expression, variable):
                    found = [extended(s, variable, self.value(expression, outer | s)) for s in found]
                case _:
                    found = self.join(found, self.pattern(element, outer))
            if len(found) > MOST_SOLUTIONS:
                raise UndeterminedError("too many solutions")
        return found

    def triple(self, triple, outer):
        places = [outer.get(place, place) for place in (triple.subject, triple.predicate, triple.object)]
        start, predicate, end = (None if isinstance(place, str) else place for place in places)
        if isinstance(predicate, Path) and any(
            outer[p] not in self.nodes for p in outer.keys() & vars(triple).values()
        ):
            raise UndeterminedError("EXISTS substitutes a term outside the graph into a path")
        candidates = [(s, predicate, o) for s, o in self.path(predicate, start, end)] if predicate else self.triples
        self.spend(len(candidates))
        found = []
        for terms in candidates:
            solution = {}
            pairs = zip(places, terms, strict=True)
            if all((solution.setdefault(p, term) if isinstance(p, str) else p) == term for p, term in pairs):
                found.append(solution)
        return found

    def path(self, path, start, end):
        """The pairs that a path connects, with repeats. An end is a term, or None for a variable."""
        match path:
            case Term():
                pairs = self.links[path]
            case Path("^", (step,)):
                pairs = [(s, o) for o, s in self.path(step, end, start)]
            case Path("|", steps):
                pairs = [pair for step in steps for pair in self.path(step, start, end)]
            case Path("/", (first, second)):
                left, right = self.path(first, start, None), self.path(second, None, end)
                self.spend(len(left) * len(right) // 10)
                pairs = [(s, o) for s, middle in left for other, o in right if middle == other]
            case Path("!", excluded):
                pairs = dict.fromkeys((s, o) for s, predicate, o in self.triples if predicate not in excluded)
            case Path(operator, (step,)) if end and not start:
                pairs = [(s, end) for s in self.reached(operator, Path("^", (step,)), end)]
            case Path(operator, (step,)):
                pairs = [(s, o) for s in ([start] if start else self.nodes) for o in self.reached(operator, step, s)]
        self.spend(len(pairs) // 10 + 1)
        return [(s, o) for s, o in pairs if start in (None, s) and end in (None, o)]

    def reached(self, operator, step, start):
        reached = {} if operator == "+" else {start: None}
        waiting = [start]
        while waiting:
            for _, node in self.path(step, waiting.pop(), None):
                if node not in reached and operator != "?":
                    waiting.append(node)
                reached[node] = None
        return reached

    def value(self, expression, solution, members=()):
        self.spend(1)
        match expression:
            case str():
                return solution.get(expression)
            case Term():
                return expression
            case Call("EXISTS", (Group() as group,)):
                return boolean(bool(self.pattern(group, solution)))
            case Call("COUNT", (), distinct):
                return Term("integer", len(unique(members) if distinct else members))
            case Call(function, (argument,), distinct) if function in AGGREGATES:
                return aggregate(function, [self.value(argument, member) for member in members], distinct)
        return apply(expression.name, [self.value(argument, solution, members) for argument in expression.arguments])

    def groups(self, select):
        """Pairs of a solution and the members of its group."""
        solutions = self.pattern(select.where, {})
        if not (select.keys or select.having or any(map(aggregates, select.projection))):
            return [(solution, ()) for solution in solutions]
        groups = defaultdict(list, {} if select.keys else {(): []})
        for solution in solutions:
            groups[tuple((key, solution[key]) for key in select.keys if key in solution)].append(solution)
        return [(dict(key), members) for key, members in groups.items()]

    def select(self, select):
        variables = [column.variable if isinstance(column, Bind) else column for column in select.projection]
        rows = []
        for solution, members in self.groups(select):
            if all(truth(self.value(condition, solution, members)) for condition in select.having):
                for column in select.projection:
                    if isinstance(column, Bind):
                        solution = extended(solution, column.variable, self.value(column.expression, solution, members))
                keys = [self.value(key.expression, solution, members) for key in select.order]
                rows.append((keys, {variable: solution[variable] for variable in variables if variable in solution}))
        found = in_order(rows, select.order) if select.order or select.window else [solution for _, solution in rows]
        found = unique(found) if select.distinct else found
        for offset, limit in select.window:
            found = found[offset : offset + limit]
        return found


def in_order(rows, order):
    """The solutions of (keys, solution) pairs, provided that the keys allow just one sequence."""
    for i, key in reversed(list(enumerate(order))):
        if len({keys[i] for keys, _ in rows if keys[i] and keys[i].kind == "blank"}) > 1:
            raise UndeterminedError("the order of blank nodes")
        rows.sort(key=lambda row, i=i: sort_key(row[0][i]), reverse=key.descending)
    seen = {}
    if any(seen.setdefault(tuple(map(sort_key, keys)), solution) != solution for keys, solution in rows):
        raise UndeterminedError("a tie")
    return [solution for _, solution in rows]
