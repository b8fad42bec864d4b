"""A bench as jobs: a part runs one configuration, and the whole scores them side by side."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.bench.commands import Panel, run_bench, score_bench
from itogi.bench.meetings import find_meetings
from itogi.bench.plan import crossed
from itogi.bench.results import Results, held
from itogi.domain.errors import ItogiError
from itogi.jobs.bench_folders import BenchFolder, repoint
from itogi.jobs.making import Storing
from itogi.jobs.orders import BenchOrder
from itogi.store.files import drop_files


@dataclass(frozen=True)
class Benching:
    folder: BenchFolder
    order: BenchOrder
    models: Models

    def run_part(self, whole: str) -> Storing:
        folder, order = self.folder, self.order
        has_files = folder.workspace.files.copy_out(whole, folder.root)
        meetings = find_meetings([folder.inputs] if has_files else [], order.only)
        base_url, model = folder.workspace.pool.pointing(order.tier)
        shared = {"base_url": base_url, "model": model, "reading": order.reading, "raw": order.raw}
        plan = list(crossed(order.tiers, order.strategies, **shared))
        inputs = Inputs(self.models)
        run_bench(folder.results, plan, meetings, inputs, None, order.repeat, order.timeout)
        results = Results(folder.results)
        reasons = results.index.unreadable.items()
        results.update(
            unreadable={name: why.replace(f"{folder.inputs}/", "") for name, why in reasons}
        )
        return folder.store

    def score(self) -> Storing:
        folder, workspace = self.folder, self.folder.workspace
        parts = workspace.jobs.parts(folder.key)
        with held(folder.results, create=True) as whole:
            for part in parts:
                if part.state == "done":
                    own = BenchFolder(workspace, part.id, folder.root / part.id).restore()
                    _merge(Results(own.results), whole)
                else:
                    whole.update(
                        skipped=whole.index.skipped | {part.title: part.error or part.state}
                    )
            repoint(whole, {one.name: one for one in folder.inputs.glob("*")})
        if not whole.index.entrants or len(whole.index.unreadable) == len(whole.index.meetings):
            causes = [*whole.index.skipped.values(), *whole.index.unreadable.values()]
            raise ItogiError(f"Nothing could be run ({'; '.join(causes[:3])})", "Mend that first")
        panel = Panel(self.order.tier, *workspace.pool.pointing(self.order.tier))
        score_bench(folder.results, Inputs(self.models), panel)

        def store(connection: Connection) -> None:
            folder.store(connection)
            for part in parts:
                drop_files(connection, part.id)

        return store


def _merge(part: Results, whole: Results) -> None:
    for name in (one.name for one in part.index.entrants):
        if Path(part.root, name).is_dir():
            shutil.copytree(part.root / name, whole.root / name, dirs_exist_ok=True)
    entrants = {one.name: one for one in (*whole.index.entrants, *part.index.entrants)}
    whole.update(
        meetings=part.index.meetings,
        entrants=tuple(entrants.values()),
        skipped=whole.index.skipped | part.index.skipped,
        unreadable=whole.index.unreadable | part.index.unreadable,
    )
