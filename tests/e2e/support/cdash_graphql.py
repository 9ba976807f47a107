"""The part of CDash's GraphQL API that tells of builds. graphql-core checks each query."""
import graphql

SCHEMA = """
schema { query: Query }
type Query { build(id: ID): Build }
type PageInfo { hasNextPage: Boolean! endCursor: String }
type Named { name: String! }
type Build {
  id: ID! name: String! stamp: String! site: Named! subProject: Named
  configure: Configure updateStep: Update
  children(first: Int, after: String): Builds!
  notes(first: Int, after: String): Notes!
  tests(first: Int, after: String, filters: Filter): Tests!
  buildErrors(first: Int, after: String, filters: Filter): BuildErrors!
  %(system)s
}
type Configure { command: String! log: String! returnValue: Int! }
type Update { revision: String updateFiles(first: Int, after: String): UpdateFiles! }
type UpdateFile {
  fileName: String revision: String authorName: String authorEmail: String log: String
  status: String!
}
type Note { name: String! text: String! }
type Measurement { name: String! value: String! }
type Label { text: String! }
enum TestStatus { PASSED FAILED NOT_RUN }
type Test {
  id: ID! name: String! status: TestStatus! details: String! runningTime: Float!
  testMeasurements: [Measurement!]! labels(first: Int, after: String): Labels! %(output)s
}
enum BuildErrorType { ERROR WARNING }
type BuildError {
  id: ID! stdOutput: String! stdError: String! command: String exitCondition: String
  targetName: String workingDirectory: String sourceFile: String
}
input Field { id: ID status: TestStatus type: BuildErrorType stdError: String }
input Filter { eq: Field ne: Field contains: Field any: [Filter] all: [Filter] }
""" + "".join(f"type {node}Edge {{ node: {node}! }}\n"
              f"type {node}s {{ pageInfo: PageInfo! edges: [{node}Edge!]! }}\n"
              for node in ["Build", "Note", "Test", "Label", "BuildError", "UpdateFile"])

SYSTEM = " ".join(f"{name}: String" for name in [
    "operatingSystemName", "operatingSystemRelease", "operatingSystemPlatform", "compilerName",
    "compilerVersion"])


def value_of(node, variables):
    if type(node).__name__.startswith("Variable"):
        return variables.get(node.name.value)
    if hasattr(node, "fields"):
        return {field.name.value: value_of(field.value, variables) for field in node.fields}
    return [value_of(v, variables) for v in node.values] if hasattr(node, "values") else node.value


def holds(filters, row):
    [(operator, operand)] = filters.items()
    if operator in ("any", "all"):
        return (any if operator == "any" else all)(holds(inner, row) for inner in operand)
    [(name, value)] = operand.items()
    if operator == "contains":
        return value in row[name]
    return (value == row[name]) == (operator == "eq")


class GraphQL:
    def __init__(self, output=True, system=True, introspection=True, descending=False, page=2):
        """No page is longer than `page`, so that short lists need paging too."""
        self.output, self.introspection = output, introspection
        self.descending, self.page = descending, page
        self.schema = graphql.build_ast_schema(graphql.parse(SCHEMA % {
            "output": "command: String output: String" if output else "",
            "system": SYSTEM if system else ""}))

    def connection(self, rows):
        def fetch(first, after=None, filters=None):
            chosen = [row for row in rows if not filters or holds(filters, row)]
            start = int(after or 0)
            end = start + min(int(first), self.page)
            return {"pageInfo": {"hasNextPage": end < len(chosen), "endCursor": str(end)},
                    "edges": [{"node": row}
                              for row in chosen[::-1 if self.descending else 1][start:end]]}
        return fetch

    def select(self, value, selection, variables):
        if value is None or selection is None:
            return value
        if isinstance(value, list):
            return [self.select(item, selection, variables) for item in value]
        chosen = {}
        for field in selection.selections:
            inner = value.get(field.name.value)
            if callable(inner):
                inner = inner(**{a.name.value: value_of(a.value, variables)
                                 for a in field.arguments})
            chosen[field.name.value] = self.select(inner, field.selection_set, variables)
        return chosen

    def run(self, find_build, query, variables=None):
        document = graphql.parse(query)
        errors = [error.message for error in graphql.validate(self.schema, document)]
        if "__type" in query and not self.introspection:
            errors = ["GraphQL introspection is not allowed"]
        if errors:
            return {"errors": [{"message": message} for message in errors]}
        fields = [{"name": "id"}] + [{"name": "output"}] * self.output
        root = {"build": find_build, "__type": lambda name: {"fields": fields}}
        return {"data": self.select(root, document.definitions[0].selection_set, variables or {})}
