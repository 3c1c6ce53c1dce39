"""What the project file's checks and backups cost: `python -m benchmarks.project_file`."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import best_seconds
from benchmarks.sites import SIZES, build_site
from dam_gui.project import Project, backups
from dam_gui.project.site import Site
from dam_gui.workflows.publishing import set_site


def plain_copy(path: Path) -> None:
    with shutil.copy(path, path.with_name("plain")).open("ab") as copy:
        os.fsync(copy.fileno())


def measure(title: str, project: Project) -> None:
    def back_up() -> None:
        shutil.rmtree(backups.folder_of(project.path), ignore_errors=True)
        backups.back_up(project)

    works = {
        "open": lambda: Project.open(project.path),
        "small change": lambda: set_site(project, Site("name")),
        "backup": back_up,
        "backup, unchanged": lambda: backups.back_up(project),
        "plain copy": lambda: plain_copy(project.path),
    }
    figures = (f"{name} {1000 * best_seconds(work, 7):.1f} ms" for name, work in works.items())
    print(f"{title}, {project.path.stat().st_size / 1e6:.1f} MB:", ", ".join(figures))


def main() -> None:
    with TemporaryDirectory() as name:
        os.environ["DAM_BACKUPS"] = name
        measure("empty", Project.create(Path(name) / "empty.damproj"))
        measure("usual", build_site(Path(name), SIZES["usual"]))


if __name__ == "__main__":
    main()
