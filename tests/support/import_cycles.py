"""A contract for import-linter, whose own `acyclic_siblings` judges whole folders and not modules."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from importlinter import Contract, ContractCheck, output


class NoCycles(Contract):
    """No module imports itself by way of others, even inside a function or under TYPE_CHECKING."""

    def check(self, graph, verbose, **kwargs):
        imports = {module: sorted(graph.find_modules_directly_imported_by(module)) for module in sorted(graph.modules)}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            cycle = pairwise(reversed(error.args[1]))
            links = [graph.get_import_details(importer=importer, imported=imported)[0] for importer, imported in cycle]
            return ContractCheck(kept=False, metadata={"links": links})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error("These imports form a cycle. Move what the modules share into one that imports neither:")
        for link in check.metadata["links"]:
            output.print_error(f"  {link['importer']} -> {link['imported']} (line {link['line_number']})", bold=False)
